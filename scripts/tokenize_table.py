from termwise.data.corpus import save_corpus, tokenize
from termwise.data.tokens import TOKENIZERS
from termwise.study.job import running
from termwise.userdata.labelled import read_labelled
from termwise.userdata.options import ReadOptions

with running(snakemake) as job:
    entry = job.params.entry
    table = read_labelled(job.input[0], ReadOptions(**entry["options"]))
    print(table.description, *table.notes, sep="\n")
    save_corpus(job.output[0], tokenize(table.documents, TOKENIZERS[entry["tokenizer"]]))
