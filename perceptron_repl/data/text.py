"""Free text as a kind of feature: a term for each word, and perhaps for each two neighbouring words."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, pieces, run_starts
from perceptron_repl.data.features import SparseFeature
from perceptron_repl.data.limits import MAX_PAIRS, MAX_TEXT_LENGTH, check_vocabulary
from perceptron_repl.data.rows import Sparse, Which, stacked, stretches
from perceptron_repl.errors import PerceptronError

# Thai, Lao, Burmese, Khmer, Japanese and Chinese are written without spaces, so a character counts as a word.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
)
_ROWS_AT_A_TIME = 1 << 13


def split_words(texts: Sequence[str]) -> list[list[str]]:
    """Split each text into words in lower case. Each `!`, `?`, currency sign and emoji is a word too.

    >>> split_words(["Don't pay £5!", "很好吃", "नमस्ते दुनिया"])
    [["don't", 'pay', '£', '5', '!'], ['很', '好', '吃'], ['नमस्ते', 'दुनिया']]
    """
    texts = [unicodedata.normalize("NFKC", text).casefold().replace("’", "'") for text in texts]
    # Python's \w leaves out combining marks, and has no class for symbols, so those that occur are listed.
    kinds = {letter: unicodedata.category(letter) for letter in set("".join(texts))}
    marks = "".join(letter for letter, kind in kinds.items() if kind[0] == "M")
    signs = "".join(letter for letter, kind in kinds.items() if kind in ("Sc", "So"))
    letter = rf"[^\W_{_UNSPACED}][\u0300{marks}]*"
    word = re.compile(rf"(?:{letter})+(?:'(?:{letter})+)*|[{_UNSPACED}][\u0300{marks}]*|[!?{signs}]")
    return list(map(word.findall, texts))


def _numbered(lists: Iterable[list[str]], numbers: defaultdict[str, int]) -> tuple[Ints, Ints]:
    """Return the size of each list, and the numbers of all their items in turn."""
    sizes, found = [], array("i")
    for items in lists:  # one list at a time, so that its strings are still in the processor's cache
        sizes.append(len(items))
        found.extend(map(numbers.__getitem__, items))
    return np.array(sizes, np.int64), np.array(found, np.int32)


class Tokens(NamedTuple):
    """The words of some rows in turn, each as its row and its number."""

    height: int
    rows: Ints
    numbers: Ints


@dataclass(frozen=True, eq=False)
class Documents:
    """A column of free text."""

    texts: np.ndarray  # of str, with "" for a gap

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        if max(map(len, texts), default=0) > MAX_TEXT_LENGTH:
            raise PerceptronError(f"A text is past the limit of {MAX_TEXT_LENGTH:,} characters. Shorten it.")
        return cls(np.array(texts, object))

    def take(self, rows: Which) -> "Documents":
        return Documents(self.texts[rows])

    @cached_property
    def tokenised(self) -> tuple[list[str], list[Tokens]]:
        """Return the distinct words, and the tokens of each piece of the rows.

        Splitting at spaces is far faster than `split_words`, which then sees each distinct chunk just once.
        """
        chunk_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        word_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        parts = []
        for piece in progress.each("Reading the words", pieces(len(self.texts), 1, _ROWS_AT_A_TIME)):
            parts.append(_numbered(map(str.split, self.texts[piece]), chunk_numbers))
            check_vocabulary(len(chunk_numbers) // 2)
        sizes, words = _numbered(split_words(list(chunk_numbers)), word_numbers)
        check_vocabulary(len(word_numbers))
        firsts, tokens = sizes.cumsum() - sizes, []
        for chunks_in_row, chunks in parts:
            rows = np.arange(len(chunks_in_row), dtype=np.int16).repeat(chunks_in_row).repeat(sizes[chunks])
            tokens.append(Tokens(len(chunks_in_row), rows, words[stretches(firsts[chunks], sizes[chunks])]))
        return list(word_numbers), tokens


@dataclass(frozen=True)
class Text(SparseFeature):
    """A row's term is 1 if its text holds that word or pair, however often."""

    words: tuple[str, ...] = ()
    pairs: tuple[int, ...] = ()  # rising; each is its first word's place times len(words), plus its second's
    kind = "text"
    is_open_ended = has_unit_length = True

    def term(self, place: int) -> str:
        return f"{self.name}:{self.wording(place)}"

    @property
    def is_sound(self) -> bool:
        return 0 <= min(self.pairs, default=0) <= max(self.pairs, default=0) < len(self.words) ** 2

    @property
    def width(self) -> int:
        return len(self.words) + len(self.pairs)

    def wording(self, term: int) -> str:
        """Return the word, or the two words, that a term stands for."""
        if term < len(self.words):
            return self.words[term]
        first, second = divmod(self.pairs[term - len(self.words)], len(self.words))
        return f"{self.words[first]} {self.words[second]}"

    def parse(self, word: str) -> str:
        return word

    def show(self, cell: str, digits: int = 10) -> str:
        return cell

    def column_of(self, cells: Sequence[str]) -> Documents:
        return Documents.of(cells)

    def cells(self, column: Documents) -> list[str]:
        return list(column.texts)

    def fitted(self, column: Documents) -> Self:
        if not (words := column.tokenised[0]):
            raise PerceptronError(f"{self.name} holds no words. Leave it out.")
        return replace(self, words=tuple(words), pairs=())

    def with_pairs(self, column: Documents) -> Self:
        """Add the pairs in these training rows. Past their limit, the rarest are dropped."""
        found = np.sort(np.concatenate([self._pairs_in(tokens)[1] for tokens in self._tokens(column)]))
        firsts = np.flatnonzero(run_starts(found))
        counts = np.diff(firsts, append=len(found))
        too_rare = np.sort(counts)[-MAX_PAIRS - 1] if len(counts) > MAX_PAIRS else 0
        return replace(self, pairs=tuple(found[firsts[counts > too_rare]].tolist()))

    def encode(self, column: Documents) -> Sparse:
        return stacked([self._encode(tokens) for tokens in self._tokens(column)])

    def scales(self, counts: Ints, largest: Floats, rows: int) -> Floats:
        """Weigh each term by its rarity, the inverse document frequency. One that no row has is dropped."""
        rarity = np.where(counts > 0, 1 + np.log(rows / counts.clip(1)), 0.0)
        rarity[len(self.words) :] /= 2  # most pairs never come again, and would drown the words
        return rarity

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    @cached_property
    def _pair_array(self) -> Ints:
        return np.array(self.pairs, np.int64)

    def _tokens(self, column: Documents) -> Iterator[Tokens]:
        """Yield the column's tokens, numbered by their places in `words`, or -1 if they are not there."""
        words, parts = column.tokenised
        places = np.array([self._places.get(word, -1) for word in words], np.int64)
        for tokens in progress.each("Counting the words", parts):
            yield Tokens(tokens.height, tokens.rows.astype(np.int64), places[tokens.numbers])

    def _pairs_in(self, tokens: Tokens) -> tuple[Ints, Ints]:
        """Return the row and the code of each two known words that are neighbours."""
        first, second = tokens.numbers[:-1], tokens.numbers[1:]
        is_pair = (tokens.rows[:-1] == tokens.rows[1:]) & (first >= 0) & (second >= 0)
        return tokens.rows[1:][is_pair], (first * len(self.words) + second)[is_pair]

    def _encode(self, tokens: Tokens) -> Sparse:
        # A row and a term are packed in one number, so that one sort puts the cells in order.
        cells = (tokens.rows << 32 | tokens.numbers)[tokens.numbers >= 0]
        if self.pairs:
            rows, codes = self._pairs_in(tokens)
            codes, rows = np.divmod(
                np.sort(codes * _ROWS_AT_A_TIME + rows), _ROWS_AT_A_TIME
            )  # to search in order
            places = self._pair_array.searchsorted(codes)
            is_known = self._pair_array.take(places, mode="clip") == codes
            cells = np.append(cells, (rows << 32 | places + len(self.words))[is_known])
        cells.sort()
        cells = cells[run_starts(cells)]
        sizes = np.bincount(cells >> 32, minlength=tokens.height)
        return Sparse.of(sizes, cells & 0xFFFFFFFF, np.ones(len(cells)), self.width)
