"""Says a question more plainly: without its frame and asides, and each thing in one way."""

import re

_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|could|would|will|can)"
_SUBJECT = r"(?:s?he|it|they|there|th[ae]t?|his|her|an?|some\w+|any\w+)"
_ASIDE = re.compile(
    r"\(.*?\)|(?:(?:,|--|[\u2014\u2013]| -) ?(?:like|for instance|say|meaning|i\.e\.)"
    r"|,? ?\b(?:such as|for example|e\.g\.|rather than|as opposed to|instead of"
    r"|apart from|besides)|,? (?:and|but) not|, not) [^?,]*(?:, [^?,]*,? or [^?,]*)?"
)
_ONLY_EXAMPLES = re.compile(
    r"\b(?:do |go )?some(?:thing|one|body|where),? (?:such as|like|for example|e\.g\.),? "
)
_LEAD = re.compile(
    r"^(?:\W*(?:so|and|then|okay|ok|now|well|to clarify|just to confirm)\b\W*)*"
    r"(?:(?:is|would|could|might) it (?:be )?(?:true|correct|right|possible|the case"
    r"|(?:fair|safe) to \w+)? ?that |am i (?:right|correct)(?: (?:in|to) \w+)? that "
    rf"|({_AUXILIARY})n't(?= ))?"
)
_OTHER_QUESTION = re.compile(rf",? or (?=that |{_AUXILIARY} {_SUBJECT}\b)")
_LIST = re.compile(
    r", (?!(?:who|which|so|but|and|because)\b)"
    r"(?=(?:(?:[\w'-]+ ){0,3}[\w'-]+, )*(?:[\w'-]+ ){1,4}or )"
)
_OR_SO = re.compile(
    r",? or (?:not|so|the like|some(?:thing|one|body|where)(?: similar| like that)?)(?=[,.?]|$)"
)
_OR_OTHER = re.compile(r" or (?:some other|another|other) ")
_OTHER_THAN = re.compile(r"(?<=\w )(?:some\w+ )?other than (?!him|the man)")
_KEEP_FROM = re.compile(r"\b(?:keep\w*|kept)(?= (?:\S+ ){1,3}from \w+ing)")
_PERFECT = re.compile(r"^(?:has|have|had)\b")
_UNDONE = {
    "unaware": "not aware",
    "unable": "not able",
    "unrelated": "not related",
    "unconnected": "not connected",
    "irrelevant": "not relevant",
    "unimportant": "not important",
    "can't": "can not",
    "won't": "will not",
    "n't": " not",
    "inside the": "in the",
}
_UNDOING = re.compile("|".join(_UNDONE))


def questions_in(text: str) -> list[str]:
    """Two for "Was it A, or was it B?" A list comes with an "or" between every two members."""
    bare = _ASIDE.sub(" ", _ONLY_EXAMPLES.sub("", _LEAD.sub(r"\1", text.lower())))
    questions = (_OR_SO.sub("", each) for each in _OTHER_QUESTION.split(bare))
    lists = (each.replace(", or ", " or ").replace("either ", "") for each in questions)
    return [_OR_OTHER.sub(" or a ", _LIST.sub(" or ", each)) for each in lists]


def plainly(text: str) -> str:
    """With "not" for each way to deny, and one form for the past and for "prevent"."""
    plain = _UNDOING.sub(lambda found: _UNDONE[found[0]], _PERFECT.sub("did", text.lower()))
    return _KEEP_FROM.sub("prevent", _OTHER_THAN.sub("not ", plain))
