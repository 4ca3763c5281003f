"""Encoders: a made-up one in a folder, whose states are rows of a table, and the real MiniLM."""

import json
import stat
import sys
from pathlib import Path

import numpy as np
import pytest

from termwise import SearchIndex, TextClassifier, evaluate, load_index, load_model
from termwise.algorithms.embeddings.encoded_words import encoded_words
from termwise.algorithms.embeddings.encoder import Encoder, is_encoder, load_encoder
from termwise.cli.main import main
from termwise.core.errors import InputError
from termwise.methods.taught import Taught

onnx = pytest.importorskip("onnx")
pytest.importorskip("onnxruntime")

# Each class has a hundred words. Only the encoder knows that they belong together.
WORDS = [f"{first}{second}" for first in "abcdefghij" for second in "abcdefghijklmnopqrst"]
STATES = np.random.default_rng(0).normal(size=(201, 8)).astype(np.float32)
STATES[:200, 0] += np.where(np.random.default_rng(1).permutation(200) < 100, 2, -2)
CLASS = STATES[:200, 0] > 0


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "termwise.algorithms.embeddings.encoder_cache.user_cache_path", tmp_path.joinpath
    )
    monkeypatch.chdir(tmp_path)
    folder, make = tmp_path / "encoder", onnx.helper
    folder.mkdir()
    graph = make.make_graph(
        [make.make_node("Gather", ["table", "input_ids"], ["states"])],
        "lookup",
        [make.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["texts", "pieces"])],
        [make.make_tensor_value_info("states", onnx.TensorProto.FLOAT, ["texts", "pieces", 8])],
        [onnx.numpy_helper.from_array(STATES, "table")],
    )
    model = make.make_model(graph, opset_imports=[make.make_opsetid("", 13)], ir_version=8)
    onnx.save(model, folder / "model.onnx")
    vocabulary = {word: at for at, word in enumerate([*WORDS, "[UNK]"])}
    pieces = {"type": "WordPiece", "vocab": vocabulary, "unk_token": "[UNK]"}
    pieces |= {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    tokenizer = {"version": "1.0", "pre_tokenizer": {"type": "BertPreTokenizer"}, "model": pieces}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return folder


def made_up(rows, seed):
    random, labels = np.random.default_rng(seed), np.arange(rows) % 2
    return [" ".join(random.choice(np.compress(own == CLASS, WORDS), 3)) for own in labels], labels


POOLING, MODEL = "1_Pooling/config.json", "config_sentence_transformers.json"
PROMPTED = {"prompts": {"query": "ah ", "other": "ai "}, "default_prompt_name": "query"}


def modules(*kinds):
    return [{"type": f"sentence_transformers.models.{kind}", "path": kind} for kind in kinds]


def configure(folder, configs):
    for name, config in configs.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(config))


@pytest.mark.parametrize(
    ("configs", "pooled"),
    [
        ({POOLING: {"pooling_mode_cls_token": True}}, lambda s: s[0]),
        ({POOLING: {"pooling_mode": "cls"}}, lambda s: s[0]),
        ({POOLING: {"pooling_mode_lasttoken": True}}, lambda s: s[-1]),
        ({"config.json": {"architectures": ["QwenForCausalLM"]}}, lambda s: s[-1]),
        ({POOLING: {"pooling_mode": "weightedmean"}}, lambda s: np.arange(1, len(s) + 1) @ s),
        (
            {POOLING: {"pooling_mode": ["mean_sqrt_len_tokens", "max"]}},
            lambda s: np.append(s.sum(0) / len(s) ** 0.5, s.max(0)),
        ),
        (
            {
                "modules.json": modules("Transformer", "Pooling", "Normalize"),
                "Pooling/config.json": {"pooling_mode": "max"},
            },
            lambda s: s.max(0),
        ),
        ({MODEL: PROMPTED}, lambda s: s.sum(0) + STATES[7]),
        ({MODEL: {"truncate_dim": 3}}, lambda s: s.mean(0)[:3]),
        ({"sentence_bert_config.json": {"max_seq_length": 2}}, lambda s: s[:2].mean(0)),
    ],
)
def test_rows_follow_the_configs_and_so_does_the_checksum(encoder, configs, pooled):
    texts, states = ["aa ab ac", "ad", "ae af ag"], [STATES[:3], STATES[3:4], STATES[4:7]]
    checksums = set()
    for expected in (lambda s: s.mean(0), pooled):
        rows = [expected(s) / np.linalg.norm(expected(s)) for s in states]
        np.testing.assert_allclose(load_encoder(encoder).encode(texts), rows, atol=1e-6)
        checksums.add(load_encoder(encoder).checksum)
        configure(encoder, configs)
    assert len(checksums) == 2


@pytest.mark.parametrize(
    ("configs", "message"),
    [
        ({"modules.json": modules("Transformer", "Pooling", "Dense")}, "Dense, but its ONNX file"),
        ({POOLING: {"pooling_mode": "attention"}}, "pooling mode 'attention'"),
        ({POOLING: {"include_prompt": False}, MODEL: PROMPTED}, "leaves the prompt out"),
    ],
)
def test_a_step_that_cannot_be_taken_is_refused(encoder, configs, message):
    configure(encoder, configs)
    with pytest.raises(InputError, match=message):
        load_encoder(encoder)


def test_a_graph_of_the_whole_model_may_hold_any_module(encoder):
    configure(encoder, {"modules.json": modules("Transformer", "Pooling", "Dense")})
    model, make, name = onnx.load(encoder / "model.onnx"), onnx.helper, "sentence_embedding"
    model.graph.node.append(make.make_node("ReduceMin", ["states"], [name], axes=[1], keepdims=0))
    model.graph.output.append(make.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
    onnx.save(model, encoder / "model.onnx")
    least = STATES[:2].min(0)
    np.testing.assert_allclose(
        load_encoder(encoder).encode(["aa ab"]), [least / np.linalg.norm(least)], atol=1e-6
    )


@pytest.mark.parametrize("location", ["model.onnx.data", "w" * 200], ids=["usual", "long"])
def test_other_weights_beside_the_same_graph_get_their_own_vectors(encoder, location):
    graph = encoder / "model.onnx"
    onnx.save(onnx.load(graph), graph, save_as_external_data=True, location=location)
    first = encoded_words(encoder).vectors
    (encoder / location).write_bytes((-STATES).tobytes())
    np.testing.assert_array_equal(encoded_words(encoder).vectors, -first)


def test_words_with_vowel_signs_are_whole_words_and_the_cache_is_private(encoder, tmp_path):
    tokenizer = json.loads((encoder / "tokenizer.json").read_text())
    pieces = ["किताब", "தமிழ்", "ि", "##ताब", "cat", "[UNK]"]
    tokenizer["model"]["vocab"] = {piece: at for at, piece in enumerate(pieces)}
    configure(encoder, {"tokenizer.json": tokenizer})
    assert encoded_words(encoder).words == ["किताब", "தமிழ்", "cat"]
    (cache,) = tmp_path.glob("termwise/encoded/*.sqlite")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (cache.parent, cache)] == [0o700, 0o600]


def long_and_short_texts():
    texts = made_up(60, 0)[0]
    return [*texts, " ".join(texts * 5), " ".join(texts[::-2] * 9), ""]


def test_with_an_encoder_a_hit_needs_no_model_and_is_a_sum_over_words(encoder, tmp_path):
    texts, queries = long_and_short_texts(), made_up(5, 1)[0]
    SearchIndex.build(texts, encoder=encoder, language="none").save(tmp_path / "index")
    (encoder / "model.onnx").unlink()
    index = load_index(tmp_path / "index")
    for query in queries:
        hits = index.hits(query, 100)
        sums = [sum(match.score for match in hit.matches) for hit in hits]
        assert sums == pytest.approx([hit.score for hit in hits], rel=1e-3, abs=1e-4)
        assert {60, 61} & {hit.row for hit in hits}
        by_meaning = {match.query_word for match in hits[0].matches if not match.document_word}
        assert by_meaning == {*query.split(), None}
        assert [hit.row for hit in index.hits(query, 3)] == [hit.row for hit in hits[:3]]


def test_indexing_again_encodes_only_what_is_new_and_gives_the_same_file(
    encoder, tmp_path, monkeypatch
):
    texts, encode, read = long_and_short_texts(), Encoder.encode, []

    def recording(self, some):
        read.extend(some)
        if len(read) > most:
            raise KeyboardInterrupt
        return encode(self, some)

    def saved():
        SearchIndex.build(texts, encoder=encoder, language="none").save(tmp_path / "index")
        return (tmp_path / "index").read_bytes()

    encoded_words(encoder)
    monkeypatch.setattr("termwise.algorithms.embeddings.encoder_cache._CHARACTERS_PER_SAVE", 1)
    monkeypatch.setattr(Encoder, "encode", recording)
    most = 30
    with pytest.raises(KeyboardInterrupt):
        saved()
    most = np.inf
    saved()
    assert len(read) == len(set(read)) + 1  # only the interrupted one was read twice
    texts[3], read[:] = "aa ab ac ad", []
    again = saved()
    assert read == ["aa ab ac ad"]
    for cache in tmp_path.glob("termwise/encoded/*"):
        cache.unlink()
    assert saved() == again


def test_a_student_and_word_vectors_both_learn_what_only_the_encoder_knows(encoder, monkeypatch):
    few, (further, _), test = made_up(20, 0), made_up(600, 1), made_up(300, 2)
    assert TextClassifier().fit(*few).score(*test) < 0.8
    assert TextClassifier(teacher=encoder).fit(*few, unlabelled=further).score(*test) > 0.95
    assert TextClassifier(vectors=encoder).fit(*few).score(*test) > 0.95
    monkeypatch.delattr(Encoder, "encode")  # every word is in the cache by now
    assert TextClassifier(vectors=encoder).fit(*few).score(*test) > 0.95


def test_held_out_rows_words_get_no_vector_that_new_words_would_lack(encoder, monkeypatch):
    monkeypatch.setattr("termwise.algorithms.embeddings.encoded_words._MOST_WORDS", 1)
    held_out = TextClassifier(vectors=encoder).fit(WORDS, CLASS).info_["test"]["model"]
    assert held_out["accuracy"] < 0.75


def test_a_teacher_of_several_labels(encoder):
    (texts, labels), (further, _), (new, truth) = made_up(30, 0), made_up(600, 1), made_up(300, 2)
    model = TextClassifier(teacher=encoder).fit(texts, np.eye(2)[labels], unlabelled=further)
    assert model.score(new, np.eye(2)[truth]) > 0.85


def test_no_held_out_label_or_text_reaches_the_teacher(encoder, monkeypatch):
    (texts, labels), (further, _), lessons, teach = (
        made_up(40, 0),
        made_up(100, 1),
        [],
        Taught.teach,
    )

    def watched(self, train, others, context):
        lessons.append((set(train.raw), set(others.raw)))
        return teach(self, train, others, context)

    monkeypatch.setattr(Taught, "teach", watched)
    unlabelled = [*further, *map(str.upper, texts)]
    info = TextClassifier(teacher=encoder).fit(texts, labels, unlabelled=unlabelled).info_
    assert [len(seen) for seen, _ in lessons] == [40 - info["test"]["rows"], 40]
    assert all(others == set(further) for _, others in lessons)


def test_the_command(encoder, capsys):
    rows = zip(*made_up(20, 0), strict=True)
    encoder.with_name("few.csv").write_text("text,label\n" + "".join(f"{a},{b}\n" for a, b in rows))
    encoder.with_name("more.txt").write_text("\n".join(made_up(600, 1)[0]))
    fit = ["fit", "few.csv", "--out=m.zip", "--teacher=encoder"]
    assert main(fit) == 2
    assert "--unlabelled" in capsys.readouterr().err
    assert main([*fit, "--unlabelled=more.txt", "--vectors=encoder"]) == 0
    texts, labels = made_up(300, 2)
    assert np.mean(load_model("m.zip").predict(texts).astype(int) == labels) > 0.95


def test_class_names_alone_give_a_model_without_a_score(encoder, capsys):
    """One class has a fifth of the texts, and each name is just one of its class's words."""
    further, labels = made_up(800, 1)
    further = [text for row, text in enumerate(further) if labels[row] or row % 8 == 0]
    Path("more.txt").write_text("\n".join(further))
    low, high = (WORDS[at] for at in np.argsort(STATES[:200, 0])[[20, -20]])
    Path("classes.txt").write_text(f"0\t{low}\n1\t{high}\n")
    Path("classes.txt").chmod(0o600)
    fit = ["fit", "--classes=classes.txt", "--teacher=encoder", "--out=m.zip"]
    assert main(fit) == 2
    assert main([*fit, "--unlabelled=more.txt"]) == 0
    model, printed = load_model("m.zip"), capsys.readouterr().out
    assert "No held-out scores" in printed and "%" not in printed.partition("vector")[2]
    assert "test" not in model.info and 80 < model.info["unlabelled_sizes"][0] < 120
    assert evaluate(model, *made_up(300, 2))["accuracy"] > 0.95
    assert evaluate(model, further, [1] * len(further))["rows"] == 0
    assert stat.S_IMODE(Path("m.zip").stat().st_mode) == 0o600


def test_labels_outweigh_misleading_names_and_must_be_among_them(encoder, capsys):
    Path("more.txt").write_text("\n".join(made_up(300, 1)[0]))
    low, high = (WORDS[at] for at in np.argsort(STATES[:200, 0])[[20, -20]])
    Path("classes.txt").write_text(f"0\t{high}\n1\t{low}\n")
    rows = "".join(f"{text},{label}\n" for text, label in zip(*made_up(60, 0), strict=True))
    Path("few.csv").write_text(f"text,label\n{rows}")
    flags = ["--classes=classes.txt", "--teacher=encoder"]
    fit = ["fit", "few.csv", *flags, "--unlabelled=more.txt", "--out=m.zip", "--suspects=s.csv"]
    assert main(fit) == 0
    model = load_model("m.zip")
    assert evaluate(model, *made_up(300, 2))["accuracy"] > 0.95
    assert (model.info["class_sizes"], model.info["test"]["rows"]) == ([30, 30], 8)
    assert main(["suggest", "more.txt", *flags, "--count=5", "--labelled=few.csv"]) == 0
    assert capsys.readouterr().out.count(",,doubtful") == 5
    Path("few.csv").write_text(f"text,label\n{rows}aa,11\n")
    assert main(fit) == 2
    assert "few.csv, line 62: unknown class '11'" in capsys.readouterr().err


def test_a_mistyped_file_is_not_sought_on_the_hub_and_a_broken_folder_is_named(encoder):
    assert is_encoder("minilm") and is_encoder("intfloat/e5-small-v2") and is_encoder(encoder)
    assert not any(map(is_encoder, ["data/glove.txt", "encoder/glove", "glove", "a/b/c", "."]))
    (encoder / "model.onnx").write_text("no model")
    with pytest.raises(InputError, match="encoder: cannot load"):
        load_encoder(encoder)
    (encoder / "model.onnx").unlink()
    with pytest.raises(InputError, match=r"model\.onnx"):
        load_encoder(encoder)


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        (modules("Transformer", "Pooling"), r"termwise\[sentence-transformers\]"),
        (modules("Transformer", "Pooling", "Dense"), "lacks Dense/model.safetensors"),
        ([{"type": "custom.Transformer", "path": ""}], "does not run its module custom"),
    ],
)
def test_an_encoder_without_onnx_needs_the_extra_and_safe_modules(
    encoder, monkeypatch, listed, message
):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    (encoder / "model.onnx").rename(encoder / "model.safetensors")
    configure(encoder, {"modules.json": listed})
    with pytest.raises(InputError, match=message):
        load_encoder(encoder)


def test_an_encoder_without_onnx_gives_the_vectors_of_sentence_transformers(tmp_path):
    library = pytest.importorskip("sentence_transformers")
    from sentence_transformers.sentence_transformer.modules import Dense
    from transformers import BertConfig, BertModel, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    BertTokenizer({piece: at for at, piece in enumerate(pieces)}).save_pretrained(tmp_path / "bert")
    size = {"hidden_size": 12, "intermediate_size": 8, "num_hidden_layers": 1}
    BertModel(BertConfig(vocab_size=len(pieces), **size)).save_pretrained(tmp_path / "bert")
    model = library.SentenceTransformer(str(tmp_path / "bert")).append(Dense(12, 5))
    model.save(str(tmp_path / "whole"), create_model_card=False)
    texts = ["aa ab ac", "AD", "ae af unknown"]
    expected = model.encode(texts, normalize_embeddings=True)
    np.testing.assert_allclose(load_encoder(tmp_path / "whole").encode(texts), expected, atol=1e-5)


def test_a_config_that_cannot_be_fetched_does_not_pass_for_absent(encoder, monkeypatch):
    from huggingface_hub.errors import LocalEntryNotFoundError

    def cached_only(model, file, revision):
        if (encoder / file).exists():
            return encoder / file
        raise LocalEntryNotFoundError("offline")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", cached_only)
    (encoder / "onnx").mkdir()
    (encoder / "model.onnx").rename(encoder / "onnx/model.onnx")
    with pytest.raises(InputError, match=r"its cache lacks modules\.json"):
        load_encoder("made-up/encoder")


def test_minilm_puts_like_sentences_together(mirror):
    rows = load_encoder("minilm").encode(
        ["A kitten sleeps.", "The cat naps.", "Taxes rose \ud800", ""]
    )
    assert rows.shape == (4, 384) and rows[0] @ rows[1] > 0.4 > rows[0] @ rows[2]
