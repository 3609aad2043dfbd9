"""A reply as tokens: the words and pauses of the model's own turn, without markup.

Every pattern here is anchored or bounded, so that reading takes time in step with the length.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_ntom.core.thinking import strip_thinking

ENDS = frozenset(".?\n")
PAUSES = ENDS | frozenset(",;:()-/")

_FRAME = re.compile(
    r"\\(?:boxed|fbox) ?\{((?:[^{}]|\{[^{}]{0,400}+\}){0,400}+)\}"
    r"|<(?:(?:final_)?answer|\|begin_of_box\|)>([^<]{0,400}+)(?:<[/|][\w|]{1,20}>|$)",
    re.IGNORECASE,
)
_MARKUP = re.compile(
    r"\\(?:text|math|operatorname)[a-z]{0,6} ?\{([^{}]{0,400}+)\}|\\[()\[\]]|\\(?=[ _])"
    r"|</?(?:pad|unk|b|i|u|p|br|em|strong) ?/?>|```[a-z]{0,12}(?=\n)|https?://\S{1,400}+"
    r"|<\|\w{1,10}_(?:solution|response)\|>|~~[^~\n]{1,200}+~~|[\u200b-\u200f\ufeff\ufe0f]",
    re.IGNORECASE,
)
_TURN = re.compile(
    r"<\|[^<>|\n]{1,30}\|?>|<\w{1,20}\|>|\[\|\w{1,20}\|\]|\[/?(?:INST|EO[ST])\]|\[e~\["
    r"|</?(?i:s|eo[st]|bos|\w{1,10}[_:](?:turn|eos|text|\d{1,3}))>"
    r"|^[#* ]{0,4}(?:[Uu]ser|USER|Human|Instruction)(?:\**:|$)|^assistant$",
    re.MULTILINE,
)
_USERS_TURN = re.compile(r"(?<=[>|])user[\n<|]")
_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("“”„«»「」『』", '"')
    | dict.fromkeys("\u2013\u2014→", " - ")
    | {"\u2212": "-", "。": ". ", "।": ". ", "【": "[", "】": "]", "\r": "\n"}
)

# Thai, Japanese, Chinese and Korean don't part words by spaces, so each character stands alone.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTERS = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0dff]){{1,60}}+"
_TOKEN = re.compile(
    r"(?P<elided>(?:[cdjlmnst]|qu|[dns][aeu]ll|all)'(?=[aeiouhàâéèêîô])"
    r'|\?(?=",|" (?-i:[a-z]))'  # A quoted question in the middle of a sentence doesn't end it.
    r"|(?<=faux[ -])pas\b)"  # It is no French "not".
    r"|(?:e\.g|i\.e|[ap]\.m|mrs?|ms|dr|vs)\."
    r"|(?:(?<![\w-])-)?\d{1,40}+(?:[.,:/]\d{1,40}+){0,9}+(?![a-z])"
    rf"|{_LETTERS}(?:'{_LETTERS})?(?:\+\+|#)?|[{_UNSPACED}]"
    r"|(?P<pause>[.!?]++|[,;:()/\n=|&、✓✔✅✗✘❌]|(?<![a-z\d])-|-(?![a-z\d]))",
    re.IGNORECASE,
)
_SPELT_OUT = (
    {
        "!": ".",
        "=": ":",
        "|": ",",
        "&": "and",
        "、": "/",
        "let's": "let us",
        "nope": "no",
        "yep": "yes",
    }
    | {"can't": "can not", "cannot": "can not", "won't": "will not"}
    | {f"{word}'s": f"{word} is" for word in ("it", "that", "there", "here", "he", "she", "what")}
    | dict.fromkeys("✓✔✅", "- correct -")
    | dict.fromkeys("✗✘❌", "- wrong -")
)
# The vocabulary is in simplified Chinese. These are the traditional forms of its characters.
_SIMPLIFIED = dict(
    zip(
        "與個為於們會則協實對儘並應開當總戶擇斷無顯來沒現"
        "確終結綜雖見覺認讓論該誤較過還這適選錯問際項題",
        "与个为于们会则协实对尽并应开当总户择断无显来没现"
        "确终结综虽见觉认让论该误较过还这适选错问际项题",
        strict=True,
    )
)
_CONTRACTIONS = {
    "n't": "not",
    "'ll": "will",
    "'d": "would",
    "'m": "am",
    "'re": "are",
    "'ve": "have",
}
_PIECE = 512


class Token(NamedTuple):
    text: str
    """A word in lower case, with contractions spelt out, or one of PAUSES."""
    start: int
    end: int
    option: int | None = None
    """The index of the option that it names."""
    by_letter: bool = False


def own_words(reply: str) -> str:
    """The reply, tidied, without its thinking or a next turn that the model made up."""
    turns = map(str.strip, _TURN.split(_USERS_TURN.split(tidy(strip_thinking(reply)))[0]))
    return next((turn for turn in turns if turn not in ("", "assistant", "model")), "")


def tidy(text: str) -> str:
    """The text with one kind of quote, space and line break, and a framed answer spelt out."""
    # Normalizing sorts each run of combining marks in quadratic time, so it gets short pieces.
    pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
    text = "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)
    text = _MARKUP.sub(r"\1", text.translate(_PUNCTUATION))
    if "[ ]" in text:
        text = text.replace("[ ]", "✗").replace("[x]", "✓")
    text = _FRAME.sub(lambda frame: f"\nAnswer: {frame[1] or frame[2] or ''}\n", text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def tokenize(text: str) -> list[Token]:
    return [
        Token(part, *match.span())
        for match in _TOKEN.finditer(text)
        if not match["elided"]
        for part in _spelt_out(match[0][-1] if match["pause"] else _folded(match[0]))
    ]


def words(text: str) -> list[str]:
    return [token.text for token in tokenize(text) if token.text not in PAUSES]


def texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]


def sentences(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The sentences and lines, each with the pauses that end it."""
    sentence: list[Token] = []
    for token in tokens:
        if sentence and sentence[-1].text in ENDS and token.text not in ENDS:
            yield sentence
            sentence = []
        sentence.append(token)
    if sentence:
        yield sentence


def is_unspaced(word: str) -> bool:
    return len(word) == 1 and word >= "\u0e00"


def base_form(word: str) -> str:
    """The word without accents, an English plural, or an ending after an apostrophe."""
    word = word.partition("'")[0]
    if not word.isascii():
        parts = unicodedata.normalize("NFD", word)
        word = "".join(part for part in parts if not "\u0300" <= part <= "\u036f") or word
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    return word[:-2] if word.endswith(("xes", "ches", "shes", "sses")) else word[:-1]


def _folded(word: str) -> str:
    """Turkish has an i with a dot and one without, whose capitals case folding mixes up."""
    folded = word.replace("İ", "i").casefold().replace("\u0131", "i").removesuffix(".")
    return _SIMPLIFIED.get(folded, folded)


def _spelt_out(word: str) -> list[str]:
    if word in _SPELT_OUT:
        return _SPELT_OUT[word].split()
    for ending, full in _CONTRACTIONS.items() if "'" in word else ():
        if word.endswith(ending) and word != ending:
            return [word.removesuffix(ending), full]
    return [word]
