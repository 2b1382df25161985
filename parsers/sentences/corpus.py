"""Read files and folders into documents and sentences."""

import gc
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from quasiphrase.data.document import Corpus, Document, Sentence
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.content import EmptyError, StrPath, check_encoding
from quasiphrase.data.readers.corrections import Corrections
from quasiphrase.data.readers.files import Found, bind_scans, find_files
from quasiphrase.data.readers.formats import read_documents, read_scan
from quasiphrase.data.readers.held import HeldTexts
from quasiphrase.data.readers.layout.markers import note_markers
from quasiphrase.data.readers.layout.structure import find_structure
from quasiphrase.data.readers.metadata import Catalogue
from quasiphrase.data.readers.selection import Selection
from quasiphrase.errors import ConfigError, InputError
from quasiphrase.parsers.sentences.languages import detect_language, detector, language_code
from quasiphrase.parsers.sentences.spelling.dictionary import dictionary
from quasiphrase.parsers.sentences.spelling.respelling import modernised
from quasiphrase.parsers.sentences.spelling.variants import Variants
from quasiphrase.parsers.sentences.splitter import Splitter

__all__ = [
    "ReadOptions",
    "corpus_from_text",
    "detect_language",
    "iter_corpus",
    "read_corpus",
    "sentence_from_text",
    "sentences_from_texts",
]


@dataclass(frozen=True)
class ReadOptions:
    """How the files of one side are read."""

    language: str | None = None
    """Detected for each document if None."""
    encoding: str | None = None
    """Detected for each file if None."""
    split: bool = True
    """If False, each record, or each line of a text, is one unit."""
    start: str | None = None
    """The opening words of the part to read."""
    end: str | None = None
    """Its closing words."""
    metadata: StrPath | None = None
    """A table that gives documents their author, title, date, language and extent."""
    text_column: str | None = None
    """The column or JSON field that holds the text, if it has no usual name."""
    exclude: tuple[StrPath, ...] = ()
    """Folders never to read."""
    keep_all: bool = False
    """Whether to match boilerplate, headings and the like as well."""
    variants: StrPath | None = None
    """A table of printed words, and the modern words to match them as."""
    headings: tuple[str, ...] = ()
    """Regular expressions for the lines that open divisions, the outermost first."""
    divisions: StrPath | None = None
    """A table that says where divisions begin."""

    @property
    def tables(self) -> list[str]:
        """The files that it names, which are never read as texts."""
        return [os.fspath(one) for one in (self.metadata, self.variants, self.divisions) if one]


def read_corpus(paths: StrPath | Iterable[StrPath], options: ReadOptions | None = None) -> Corpus:
    """Read every file under *paths*.

    Raises:
        InputError: if a file that was named is unreadable, or nothing at all can be read.
    """
    parts = list(iter_corpus(paths, options))
    return Corpus(
        tuple(document for part in parts for document in part.documents),
        tuple(sentence for part in parts for sentence in part.sentences),
        tuple(warning for part in parts for warning in part.warnings),
    )


def iter_corpus(
    paths: StrPath | Iterable[StrPath], options: ReadOptions | None = None
) -> Iterator[Corpus]:
    """Yield one corpus a file. One that is skipped has no documents, and a warning."""
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    reader = _Reader(options or ReadOptions())
    files = bind_scans(find_files(given, (*reader.options.exclude, *reader.options.tables)))
    skipped, read_any = [], False
    for found in files:
        try:
            yield reader.read_file(found)
            read_any = True
        except InputError as error:
            if found.named and not (isinstance(error, EmptyError) and len(files) > 1):
                raise
            skipped.append(error)
            yield Corpus((), (), (f"Skipped {error}",))
    if given and not read_any:
        cause = f" ({skipped[0]})" if skipped else ""
        raise EmptyError(f"no readable text{cause}", ", ".join(map(str, given)))
    if warnings := reader.finish():
        yield Corpus((), (), warnings)


def corpus_from_text(text: str, name: str = "text", options: ReadOptions | None = None) -> Corpus:
    """Read a string as a plain-text file. Offsets count its characters just as they are."""
    reader = _Reader(options or ReadOptions())
    corpus = reader.read_documents([Document(name, text, "")], name, [])
    return replace(corpus, warnings=corpus.warnings + reader.finish())


def sentence_from_text(
    text: str, language: str | None = None, name: str = "text", variants: Variants | None = None
) -> Sentence:
    """Return *text* as one unit, less the space around it."""
    code = language_code(language) if language else detect_language(text)
    return sentences_from_texts([(name, text)], code, variants)[0]


def sentences_from_texts(
    named: Iterable[tuple[str, str]], language: str, variants: Variants | None = None
) -> list[Sentence]:
    """Return each text as one unit. Like a file's records, they share their habits of spelling."""
    splitter, units = Splitter(language), []
    for name, text in named:
        if not text.strip():
            raise EmptyError("the sentence is empty")
        markers = tuple(note_markers(text))
        units += splitter.whole(Document(name, text, language, extracted=True, omitted=markers))
    return modernised(units, variants.of(language) if variants else None)


def forget_tables() -> None:
    """Free the memory of what tells languages and spellings. It loads again when next needed."""
    detector.cache_clear()
    if dictionary.cache_info().currsize:
        dictionary.cache_clear()
        gc.collect()


class _Reader:
    """Applies one set of options to file after file, and keeps the documents' names distinct."""

    def __init__(self, options: ReadOptions) -> None:
        if options.encoding:
            check_encoding(options.encoding)
        self.options = options
        self._language = language_code(options.language) if options.language else None
        self._catalogue = Catalogue(options.metadata) if options.metadata else None
        self._variants = Variants(options.variants)
        self._corrections = Corrections(options.headings, options.divisions)
        self._selection = Selection(options.start, options.end)
        self._splitters: dict[str, Splitter] = {}
        self._names: set[str] = set()

    def read_file(self, found: Found) -> Corpus:
        if found.problem:
            raise InputError(found.problem, found.path)
        warnings: list[str] = []
        if isinstance(found.path, HeldTexts):
            held = self.read_documents(found.path.documents, found.path, warnings)
            # No file has these texts, so results must keep a copy for their offsets.
            copied = (replace(one, extracted=one.line is None) for one in held.documents)
            return replace(held, documents=tuple(copied))
        if found.pages:
            book = read_scan(found.path, found.pages, self.options.encoding)
            return self.read_documents([book], found.path, warnings)
        documents = read_documents(
            found.path, self.options.encoding, self.options.text_column, warnings.append
        )
        return self.read_documents(documents, found.path, warnings)

    def read_documents(self, read: Sequence[Document], path: str, warnings: list[str]) -> Corpus:
        laid_out = [self._lay_out(document) for document in read]
        documents, sentences = [], []
        for document in self._with_languages(laid_out):
            document = self._selection.apply(self._renamed(document, warnings), warnings.append)
            document, units = self._split(document)
            if units:
                documents.append(document)
                sentences += units
            else:
                warnings.append(f"Skipped {document.name}: it has no text ({path})")
        if not documents:
            plain = len(read) == 1 and not read[0].extracted and read[0].line is None
            blank = plain and not read[0].text.strip()
            raise EmptyError("the file is empty" if blank else "the file has no sentences", path)
        return Corpus(tuple(documents), self._modernised(sentences), tuple(warnings))

    def finish(self) -> tuple[str, ...]:
        """Refuse options that applied to no document, or warn of them."""
        undescribed = self._catalogue.warnings() if self._catalogue else ()
        return self._selection.finish() + undescribed + self._corrections.warnings()

    def _lay_out(self, document: Document) -> Document:
        if self.options.split or document.extracted:
            document = find_structure(document)
        else:
            document = replace(document, omitted=tuple(note_markers(document.text)))
        if self._catalogue:
            document = self._catalogue.describe(document)
        document = self._corrections.apply(document)
        if self.options.keep_all:
            unmatched = regions.PASSED_OVER - {regions.DIRECTION}
            kept = (region for region in document.omitted if region.label in unmatched)
            document = replace(document, omitted=tuple(kept))
        return self._catalogue.cut(document) if self._catalogue else document

    def _with_languages(self, documents: Sequence[Document]) -> Iterator[Document]:
        """Give each document its language. A short record leans on the others of its file."""
        if self._language:
            yield from (replace(document, language=self._language) for document in documents)
            return
        texts = [_matched_text(document) for document in documents]
        usual = detect_language("\n".join(texts))
        for document, text in zip(documents, texts, strict=True):
            language = _stated_language(document) if document.language else None
            if not language:
                language = usual if len(documents) == 1 else detect_language(text, usual)
            yield replace(document, language=language)

    def _modernised(self, sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
        """Respell a file's sentences. Its records of one language share their habits."""
        respelt = {
            code: iter(
                modernised([s for s in sentences if s.language == code], self._variants.of(code))
            )
            for code in {sentence.language for sentence in sentences}
        }
        return tuple(next(respelt[sentence.language]) for sentence in sentences)

    def _renamed(self, document: Document, warnings: list[str]) -> Document:
        name, copy = document.name, 1
        while name in self._names:
            copy += 1
            name = f"{document.name} ({copy})"
        self._names.add(name)
        if copy > 1:
            place = f"{document.path}:{document.line}"
            warnings.append(f"{place}: the id {document.name!r} is taken; this one is {name!r}")
        return replace(document, name=name)

    def _split(self, document: Document) -> tuple[Document, list[Sentence]]:
        if document.language not in self._splitters:
            self._splitters[document.language] = Splitter(document.language)
        splitter = self._splitters[document.language]
        if self.options.split:
            return splitter.by_sentence(document)
        is_record = document.line is not None
        return document, splitter.whole(document) if is_record else splitter.by_line(document)


def _matched_text(document: Document) -> str:
    return " ".join(regions.blank_out(document.text, document.omitted).split())


def _stated_language(document: Document) -> str | None:
    """Return the language that a record or the user's table states, unless it is no language."""
    try:
        code = language_code(document.language)
    except ConfigError:
        return None
    return None if code in ("und", "mul", "zxx") else code
