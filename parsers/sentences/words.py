"""The small words and abbreviations that splitting relies on."""

import re
from collections import Counter
from functools import cached_property

WORD = re.compile(r"[^\W\d_][^\W_]*(?:[\u0300-\u036f]+[^\W_]*)*")
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uff01-\uff1f]"
)
"""A character of a script that has no spaces between words."""

# Words that lead on to another, so that no sentence or line of a list ends with them.
_LEADING = {
    "en": "a an the of to and or but nor with from by for in on at as that than into upon his"
    " her their its my our your thy whose which",
    "fr": "le la les un une des du de à au aux et ou mais que qui dans sur par pour avec son sa"
    " ses",
    "pt": "o a os as um uma de do da dos das em no na nos nas ao e ou mas que com por para seu sua",
    "de": "der die das den dem des ein eine einen einem einer und oder aber von zu mit für im zum",
    "it": "il lo la i gli le un una di del della dei da in con su per e o ma che nel nella al alla",
    "es": "el la los las un una de del en con por para y o pero que al su sus",
}
_OPENING = {
    "en": "he she it we they you thou ye this these those there here then now so yet if when"
    " where what who why how not no yes all some every each one let is was are were had"
    " have do did after before while though although thus therefore however tis twas such"
    " many nothing nobody still",
    "fr": "il elle ils elles je j tu nous vous on ce c cet cette ces cela l d qu n ne en y si"
    " quand comme car or donc alors puis ainsi mon ma mes tout tous oui non après enfin"
    " cependant",
    "pt": "ele ela eles elas eu tu nós vós você este esta isto isso esse essa aquele se quando"
    " como pois porém então assim não sim meu minha tudo todos depois era foi é há já",
    "de": "er sie es ich du wir ihr man dies diese dieser da dann doch so wenn als wie was wer"
    " nicht nein ja in auf nach denn auch nun sein seine mein meine danach",
    "it": "egli ella lui lei io tu noi voi essi questo questa se quando come non sì poi così"
    " era è l",
    "es": "él ella ellos yo tú nosotros este esta esto ese esa si cuando como no sí luego así"
    " era es",
}
# These stand before a name or a number, and so never end a sentence.
_TITLES = {
    "en": "mr mrs ms messrs rev revd capt col gen lieut lt sgt hon gov sen rep pres maj mt ft"
    " vs viz wm geo chas thos jno",
    "fr": "mm mme mmes mlle mlles mgr me ste pr ex",
    "pt": "sr sra srs sras srta dra profa exmo exma ilmo exa sto sta eng av fr pe snr",
    "de": "hr hrn fr frl bzw vgl sog ca hl ggf inkl geb gest evtl bspw",
    "it": "sig sigg dott avv ing on mons egr rag",
    "es": "sr sra srs sres srta dra dña sto sta excmo lic ing av fr",
}
_TITLES_EVERYWHERE = "dr prof st cf e.g i.e mme mlle mr mrs"
# Before print had fixed forms for them, these were cut or contracted at will: Genl., Robt., Monsr.
_SHORTENED_AT_WILL = (
    "general colonel major captain lieutenant sergeant serjeant corporal ensign admiral commodore"
    " commander brigadier adjutant governor president secretary ambassador chancellor alderman"
    " reverend honourable bishop archbishop cardinal doctor professor lord master mistress madam"
    " brother father monsieur monseigneur madame mademoiselle marechal senhor doutor desembargador"
    " capitao coronel tenente conselheiro visconde abraham alexander andrew anthony archibald"
    " bartholomew benjamin catherine charles christopher daniel ebenezer edmund edward elizabeth"
    " frederick gilbert henry humphrey james jeremiah jonathan joseph margaret matthew michael"
    " nathaniel nicholas richard robert samuel stephen theophilus thomas timothy william zachariah"
    " antonio francisco joaquim manoel"
)
# No whole word of these languages has no vowel, or ends as "recd." and "Govr." do.
_CONTRACTED = re.compile(r"[^\W\daeiouy_à-ÿ]{2,}|\w+(?:[bcdfgjkmnpstvwxz][jlr]|[bchpv]d|[gv]t)")
_CONTRACTING = frozenset({"en", "fr", "pt", "it", "es"})
# These may end a sentence, which shows only in the word that follows.
_ABBREVIATIONS = (
    "etc &c inc ltd co corp bros jr sr esq ibid op cit loc eds ms mss approx dept univ blvd rd usw"
    " ecc ud uds vd cia lda env oz lb lbs hrs"
)
# These stand before figures. Elsewhere many of them are whole words.
_REFERENCES = (
    "vol vols ch chap cap lib sect sec memb subs par pp fig figs no nos nr ed edit tom fol ep epist"
    " liv pag pág pg art abs bd séc núm al jan feb apr aug sep sept oct nov dec janv févr déc matt"
    " cor rom ps psal isa eccl prov deut heb gal eph phil pet tim"
)
_SPEECH_VERBS = (
    "said says saith quoth cried cries replied replies answered asked exclaimed continued added"
    " whispered shouted muttered called dit répondit demanda écria reprit disse diz respondeu"
    " perguntou exclamou gritou sagte sprach rief fragte antwortete rispose chiese gridò dijo"
    " respondió preguntó gritó"
)
_ORDINAL_STOPS = frozenset({"de", "da", "no", "cs", "sk", "pl", "fi", "hu", "hr", "sl", "tr", "et"})
_HABIT = 3
_BEFORE_RUN_ON = re.compile(r"\.(?<=[^\W\d_]\.),? (?=[a-z\d])")
_LAST_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{2,7}$")


def count_words(text: str) -> int:
    """Count the words of *text*; in a script without spaces, two characters make one."""
    count = len(WORD.findall(text))
    return count if text.isascii() else count + len(UNSPACED.findall(text)) // 2


class WordLists:
    """What is known of a language before any text is read."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.leading = frozenset(_LEADING.get(language, "").split())
        self.opening = self.leading | frozenset(_OPENING.get(language, "").split())
        self.titles = frozenset(f"{_TITLES.get(language, '')} {_TITLES_EVERYWHERE}".split())
        self.abbreviations = frozenset(_ABBREVIATIONS.split())
        self.references = frozenset(_REFERENCES.split())
        self.speech_verbs = frozenset(_SPEECH_VERBS.split())
        self.stops_ordinals = language in _ORDINAL_STOPS


class Vocabulary:
    """What one text shows of its own words. Each count is made only if it is needed."""

    def __init__(self, text: str, lists: WordLists) -> None:
        self.lists = lists
        self._text = text

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each word occurs, as it is spelt."""
        return Counter(WORD.findall(self._text))

    @cached_property
    def uncased(self) -> bool:
        """Whether the text was typed without capitals."""
        return self._text.islower()

    @cached_property
    def _compounds(self) -> frozenset[str]:
        hyphenated = (word for word in self._text.lower().split() if "-" in word[:-1])
        pairs = re.compile(r"(?<![^\W_])(?=(\w+-\w+))")
        return frozenset(pair for word in hyphenated for pair in pairs.findall(word))

    @cached_property
    def _own_abbreviations(self) -> frozenset[str]:
        """The words whose stop is often followed by a small letter or a figure."""
        text = self._text
        ends = (match.start() for match in _BEFORE_RUN_ON.finditer(text))
        words = (_LAST_WORD.search(text, max(end - 8, 0), end) for end in ends)
        run_on = Counter(word[0] for word in words if word)
        return frozenset(
            word.lower()
            for word, count in run_on.items()
            if count > 1 and count >= 0.3 * self.counts[word] and not self.uncased
        )

    def is_abbreviation(self, word: str) -> bool:
        """Whether a stop after *word* may be only the mark of its shortening."""
        word = word.lower()
        return word in self.lists.abbreviations or word in self._own_abbreviations

    @cached_property
    def _stopped(self) -> Counter[str]:
        """How often each short word with a capital has a stop after it."""
        return Counter(re.findall(r"([A-Z][a-z]{1,6})\.", self._text))

    def is_shortened(self, word: str) -> bool:
        """Whether *word* is a title, a name or the like that was cut short in no listed way."""
        if self.lists.language not in _CONTRACTING or not 1 < len(word) < 8 or not word.isascii():
            return False
        lower = word.lower()
        contracted = bool(_CONTRACTED.fullmatch(lower)) and not word.isupper()
        if not contracted and not (word.istitle() and self._stopped[word] >= self.counts[word]):
            return False
        habitual = word.istitle() and self._stopped[word] >= _HABIT
        suspected = contracted or habitual or _shortens_a_title(lower)
        return suspected and not _is_common(lower, self.lists.language)

    def opens_sentences(self, word: str) -> bool:
        """Whether the capital of *word* must be due to its place, since it is no name."""
        lower = word.lower()
        if lower in self.lists.opening:
            return True
        common = len(word) > 1 and self.counts[lower] > max(1, self.counts[word])
        return common and not self.is_abbreviation(word)

    def keeps_hyphen(self, head: str, tail: str) -> bool:
        """Whether a word broken at a line's end has a hyphen of its own."""
        whole = head + tail
        if tail[0].isupper() and not head.isupper():
            return True
        if self.counts[whole] or self.counts[whole.lower()]:
            return False
        if f"{head}-{tail}".lower() in self._compounds:
            return True
        return _is_compound(head, tail, self.lists.language)


def _shortens_a_title(word: str) -> bool:
    """Whether *word* is the start of a title or forename, perhaps with some of its last letters."""
    return any(
        full.startswith(word[:cut]) and full.endswith(word[cut:]) and len(full) > len(word)
        for full in _SHORTENED_AT_WILL.split()
        if full[0] == word[0]
        for cut in range(2, len(word) + 1)
    )


def _is_common(word: str, language: str) -> bool:
    import wordfreq

    return wordfreq.zipf_frequency(word, language, "small") >= 3.3


def _is_compound(head: str, tail: str, language: str) -> bool:
    """Whether both halves are words of the language and the whole is not."""
    import wordfreq

    if UNSPACED.search(head) or language not in wordfreq.available_languages():
        return False
    if wordfreq.zipf_frequency(head + tail, language) > 1.5 or language in ("de", "nl"):
        return False
    return all(wordfreq.zipf_frequency(half, language) > 3.5 for half in (head, tail))
