"""The titles and texts of a folder of HTML, Markdown, PDF and plain files."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from termwise.core.errors import InputError
from termwise.datasets.user_files import limits
from termwise.datasets.user_files.folders import Folder
from termwise.datasets.user_files.source import open_source, suffix_of
from termwise.datasets.user_files.tally import counted
from termwise.datasets.user_files.trec import starts_trec

_HTML, _MARKDOWN = (".html", ".htm", ".xhtml"), (".md", ".markdown", ".mdx")
# Any other file is read if it holds text, since mail and notes have all kinds of names.
_NO_PROSE = re.compile(
    r"\.(css|scss|less|[cm]?js|map|json|svg|ico|png|jpe?g|gif|webp|avif|bmp|tiff?|woff2?|[ot]tf"
    r"|eot|mp[34]|wav|ogg|webm|mov|zip|tar|docx?|xlsx?|pptx?|od[tsp]|epub|e?ps|inv|pyc|so|exe|dll)"
)
_HIDDEN = "script, style, template, noscript, svg, iframe, nav, [role=navigation], a.headerlink"
_BLOCKS = (
    "address, article, aside, blockquote, br, button, caption, dd, div, dt, figcaption, footer, "
    "h1, h2, h3, h4, h5, h6, header, hr, label, li, option, p, pre, section, summary, td, th"
)
_FRONT_MATTER = re.compile(r"\A---\n(\w[\w-]*:.*?)\n---\n", re.DOTALL)
_STATED_TITLE = re.compile(r"""^title:[ \t]*["']?(.*?)["']?\s*$""", re.MULTILINE)
_FAULTS_NAMED = 10


class Page(NamedTuple):
    """A file's title, which may be empty, and its text without markup."""

    title: str
    text: str


def read_pages(folder: Folder, tell: Callable[[str], None]) -> Iterator[tuple[Path, Page]]:
    """Yield each file that has text, and then tell how many others were skipped."""
    from tqdm import tqdm  # slow to import

    skipped = Counter[str]()  # by suffix
    faults = []
    for file in tqdm(folder.files, "reading", leave=False, unit=" files", delay=1, disable=None):
        suffix = suffix_of(file.name)
        path = folder.root / file
        if _NO_PROSE.fullmatch(suffix) or not path.is_file():
            skipped[suffix or "other"] += 1
            continue
        try:
            page = _page(path, folder.read)
        except InputError as error:
            faults.append(str(error))
            continue
        if suffix == ".xml" and not starts_trec(page.text):
            skipped[suffix] += 1
        else:
            yield file, page
    if skipped:
        kinds = ", ".join(f"{count:,} {suffix}" for suffix, count in skipped.most_common())
        tell(f"{folder.root}: skipped {counted(skipped.total(), 'file')} of other kinds: {kinds}")
    if faults:
        tell(f"{folder.root}: skipped {counted(len(faults), 'file')} that could not be read:")
        for fault in faults[:_FAULTS_NAMED]:
            tell(f"  {fault}")


def _page(path: Path, read_text: Callable[[Path], str]) -> Page:
    """Return the file as a page, in the format of its suffix. The text starts with the title."""
    suffix = suffix_of(path.name)
    if suffix == ".pdf":
        title, text = _from_pdf(path)
    elif suffix in _HTML:
        title, text = _from_html(read_text(path))
    elif suffix in _MARKDOWN:
        title, text = _from_markdown(read_text(path))
    else:
        return Page("", read_text(path))
    title = " ".join(title.split())
    # The title is searched too.
    return Page(title, text if text.startswith(title) else f"{title}\n\n{text}")


def _from_html(html: str) -> Page:
    """Return the title and the paragraphs of the main content, without scripts and navigation."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(_HIDDEN)):
        node.decompose()
    heading = tree.css_first("title") or tree.css_first("h1")
    title = heading.text() if heading else ""
    if not (content := tree.css_first("main, [role=main]") or tree.body):
        return Page(title, "")
    for node in content.css(_BLOCKS):
        node.insert_before("\n\n")
        node.insert_after("\n\n")
    paragraphs = (" ".join(part.split()) for part in content.text().split("\n\n"))
    return Page(title, "\n\n".join(filter(None, paragraphs)))


def _from_markdown(markdown: str) -> Page:
    """Return the rendered text, with the title from the front matter or else the top heading."""
    from markdown_it import MarkdownIt

    markdown = "".join(f"{line.rstrip()}\n" for line in markdown.splitlines())
    front_matter = _FRONT_MATTER.match(markdown)
    body = markdown[front_matter.end() :] if front_matter else markdown
    page = _from_html(MarkdownIt().enable("table").render(body))
    stated_title = _STATED_TITLE.search(front_matter[1]) if front_matter else None
    return page._replace(title=stated_title[1]) if stated_title else page


def _from_pdf(path: Path) -> Page:
    """Return the title in the PDF's metadata and the text of all its pages."""
    import pypdfium2

    with open_source(str(path), may_be_pdf=True) as source:
        try:
            with closing(pypdfium2.PdfDocument(source.start(-1))) as pdf:
                title = pdf.get_metadata_value("Title")
                text = "\n\n".join(page.get_textpage().get_text_bounded() for page in pdf)
        except (pypdfium2.PdfiumError, UnicodeError) as error:
            raise InputError(f"{path}: a damaged or locked PDF ({error})") from error
    if not text.strip():
        raise InputError(f"{path}: holds no text, perhaps only scanned pictures")
    limits.check_length(str(path), len(text))
    # PDFium puts one of these for a hyphen that breaks a word at a line's end.
    return Page(title, re.sub("[\x02\ufffe]", "", text.replace("\r\n", "\n")))
