"""The words that the rules look for, by the part that they play. A new language goes here."""

from collections.abc import Sequence
from itertools import product

from pytest_ntom.probes.reading.text import texts, tokenize


class Phrases:
    """Phrases parted by commas. `a|b` is either word, and `a?` a word that may be left out."""

    def __init__(self, listing: str) -> None:
        self._by_first_word: dict[str, list[list[str]]] = {}
        for entry in listing.split(","):
            slots = [slot.replace("?", "|").split("|") for slot in entry.split()]
            for chosen in product(*slots):
                phrase = texts(tokenize(" ".join(chosen)))
                self._by_first_word.setdefault(phrase[0], []).append(phrase)

    def at(self, words: list[str], start: int = 0) -> int:
        """The length of the longest phrase that starts there, or 0."""
        if start >= len(words) or words[start] not in self._by_first_word:
            return 0
        phrases = self._by_first_word[words[start]]
        return max(len(each) * (words[start : start + len(each)] == each) for each in phrases)

    def find(self, words: list[str]) -> int | None:
        starts = (start for start, word in enumerate(words) if word in self._by_first_word)
        return next((start for start in starts if self.at(words, start)), None)

    def within(self, words: list[str]) -> bool:
        return self.find(words) is not None

    def ends(self, words: list[str]) -> bool:
        starts = range(max(len(words) - 6, 0), len(words))
        return any(self.at(words, start) == len(words) - start for start in starts)

    def skip(self, words: list[str], start: int = 0) -> int:
        """Where the run of these phrases that starts there ends."""
        while length := self.at(words, start):
            start += length
        return start

    def __contains__(self, words: Sequence[str]) -> bool:
        return bool(words) and self.at(list(words)) == len(words)


def word_set(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


_SEEKS = (
    "look|looks|looked|looking|search|searches|searched|searching|check|checks|checked"
    "|go|goes|head|heads|open|opens|try|tries|reach|reaches"
)
_BELIEVES = (
    "think|thinks|thought|believe|believes|believed|expect|expects|expected|assume|assumes|assumed"
    "|suppose|supposes|suspects|feel|feels|felt|want|wants|wanted"
)

# What tells an option's name from an everyday word.
ARTICLES = word_set("a an the")
EVERYDAY = Phrases("a|e|i|o|u|y|no|true|false|none|one, 是|不是|否|对|不对|会|不会|有|没有|能")
LABEL = Phrases("option|choice|letter|选项")
LABEL_AFTER = Phrases("项|选项")
LABELS_SOMETHING_ELSE = word_set(
    "step sentence premise statement line point case part person protagonist character agent "
    "plan type vitamin grade"
)
FOLLOWS_A_NAME = word_set(
    "is or and but because since as for if would seems was makes fits does can not vs "
    "over through to than here otherwise looks remains ou oder o porque weil"
)
STARTS_A_SENTENCE = word_set("he she they it there the that this i")
OR = Phrases("or|and|vs|nor|o|ou|oder|/, 或|或者|和|与|还是|及")
BETWEEN_ALTERNATIVES = Phrases("maybe|perhaps|possibly|also|then|in|the|a|an|option|选项|(|)")

# Clauses, by the word that opens them.
ASIDE = Phrases(
    "even though|if, although|though|whereas|while|despite|unless|whether|if|unaware, "
    "whatever|regardless|admittedly, not|without knowing|realizing, compared to|with, "
    "tempting|tempted to, aunque|obwohl|sebbene|embora, bien que|elle|il, "
    "one|you might|may|would expect|think, 虽然|尽管|即使|如果|假如|除非|相比|比起|与其"
)
REASON = Phrases(
    "because|since|given|which|where|after|before|when, as he|she|they|it|the|that, "
    "porque|weil|因为|由于, parce que"
)
CONCLUSION = Phrases(
    "so|therefore|thus|hence|consequently|overall|ultimately, in? conclusion|summary, "
    "on balance, "
    "所以|因此|因而|综上|综上所述|总之|总而言之|结论|可见"
)
TURN = Phrases(
    "but|however|yet|sondern|sino|mais|但|但是|而是|不过|然而, "
    "and he|she|they|it|that|will|would|is|then|later|only|ended|still|now"
    f"|{_SEEKS}|{_BELIEVES}"
)
CONDITION = Phrases("if|unless|otherwise|suppose|assuming|had|were, only when, 如果|假如|除非|若")
OTHERWISE = Phrases("otherwise|否则")
NO_CONDITION = Phrases("if i|forced, i had to")
COUNTERFACTUAL = Phrases("would|could|might only? be|have, 才")

# What takes an option back.
NEGATION = Phrases(
    "not|no|non|never|nobody|nowhere|hardly|rarely|neither|nor|unlike|unlikely|except, "
    "rather|other than, instead of, as opposed to, far from, "
    "rule|rules|ruled|ruling out, eliminate|eliminates|eliminated|eliminating, "
    "reject|rejects|rejected|deny|denies|denied, nicht|kein|keine|pas|plutôt|não|niet|не, "
    "不|没 是|在|会|选|应|能|可能|知道|去, 没有|并非|而非|排除"
)
DISMISSAL = Phrases(
    "skip|skips|ignore|ignores|avoid|avoids|past|doubt|worst|contradicts|stopped, "
    "unsure, least likely|plausible, "
    "the wrong|incorrect one|option|choice, is wrong|incorrect|false to|that"
)
EXCLUDING = Phrases(
    "anything|anywhere|anyone|everything|everywhere|everyone|all|nowhere|nothing but"
)
NOT_A_DENIAL = Phrases("no|without doubt|question, without a doubt, not only, nowhere|nothing but")
NEGATES_THE_NEXT = word_set("不 没")
MORE = Phrases("more|better|likelier|prefer|lean|favor|favour|更")
THAN = Phrases("than|over|比")
WRONG = Phrases(
    "wrong|incorrect|invalid|unlikely|impossible|implausible|unsupported|eliminated|eliminate"
    "|rejected|reject|trap|distractor|decoy|fails, no way, ruled out, less likely|plausible, "
    "not the? correct|right|likely|answer|best|it|fit|match|supported|possible|mentioned, "
    "错误|错|排除, 不 对|太对|正确|符|符合|合理|合适|可能|成立|恰当, 没有|未 提到|提及"
)
LACKING = Phrases("not|false|less|empty|out|tempting|only")
RIGHT = Phrases(
    "correct|right|true|valid|supported|best|better|closest|answer|fits, "
    "most|more likely|plausible|appropriate|reasonable, "
    "my|our final? answer|choice|pick, 正确|对的|答案|符合, "
    "最|更|比较 合适|符合|合理|恰当|可能|有可能|佳|好"
)
VERB = Phrases(
    "is|are|was|remains|seems|appears|does|can|would, would|should|must|will|can be, "
    "has|seems|appears to be, es|est|ist|lautet|è|é, 应|应该? 是|为, 就是|は|은"
)
BEFORE_A_VERDICT = Phrases(
    "the|a|also|clearly|therefore|thus|indeed|definitely|exactly|也|都|均|可|才|显然"
)
POINTS_BACK = Phrases("this|that|it|which|so, this|that option|choice|one, 这|该|此|这个 选项?")

# What states an answer.
ANSWER = Phrases(
    "answer|verdict|decision, respuesta|réponse|antwort|risposta|resposta|antwoord|ответ|cevap, "
    "答案|答え|正解|回答|정답"
)
CHOICE = Phrases(
    "option|choice|response|completion|letter|one|pick|guess|selection|output|prediction, 选项|的"
)
AFTER_ANSWER = Phrases(
    "here|then|therefore|correcta|correcte|corretta|correta|final|finale|option|choice|letter|选项"
)
CHOOSE = Phrases("choose|pick|select|answer|say|output, go|going with|for, switch to, 选|选择")
SPEAKER = Phrases("i|we, let me, 我|我们|应|应该|应当|故|本题|最终")
AUXILIARY = Phrases("would|will|am|must|should|now|therefore, have to, 会|要|就")
APPROVING = Phrases(
    "correct|right|good|best|better|final|likely|logical|plausible|appropriate|accurate|reasonable"
    "|most|more|only|true|actual|revised|corrected|new|updated|short|my|our, "
    "richtige|bonne|правильный|doğru, "
    "正确|最终|最佳|我, 我 认为|觉得, 最 合适|合理|恰当|可能|有可能|符合"
)
OPENS_A_NOUN = Phrases("the|my|our|la|die|a|an|het, 题|问题")
DISOWNING = Phrases(
    "wrong|incorrect|other|another|alternative|tempting|naive|obvious|initial|first|previous"
    "|least|less|possible|common|second|next|rejected|mistaken|each|if|whether|neither|nor|not"
    "|initially|thought|assumed, 错误|其他|另|常见|可能会|以为"
)
OPINING = Phrases(f"{_BELIEVES}|say|says|said|told|guess|argue|might|may|could|you, at first")
TENTATIVE = Phrases("seem|seems|appear|appears|似乎|好像|看似|乍一看|乍看|表面上")
ELSEWHERE = Phrases(
    "for|in|to|according|with|without|under|from|normally|usually|通常|一般, "
    "at first, on the surface"
)
HERE = Phrases("this|these|that|those|all|my|our|story|above|short|sum|end|fact|step")
FILLER = Phrases(
    "option|choice|letter|answer|final|probably|definitely|clearly|most|likely|therefore|so|thus"
    "|sure|okay|well|in|inside|on|at|the|a|an, it|that is, is it, it must|should be, it has to be, "
    "going with, that|this leaves only?, 选项|在|是|答案"
)
NO_ANSWER = Phrases("none|neither|both|either|unknown|unclear, n / a, 都不|无|没有")
SECOND_THOUGHT = Phrases(
    "wait|correction|edit|update|actually|oops|hmm, hold on, or rather, on reflection, "
    "on second thought|thoughts, scratch|strike|ignore that, i mean|meant|misread, my mistake, "
    "let me reconsider|revise|correct|rethink, i take that back, i have? changed my mind, "
    "i|that was wrong|mistaken, that was a mistake, that is wrong, that is not right, "
    "等等|等一下|更正"
)
SLIP = Phrases("sorry|no|oh|不对")
MUSING = Phrases(
    "hm|hmm|hmmm|wait|okay|ok|alright|maybe|perhaps, or is|was|did, he|she|they|it might|may, "
    "the user, i|we need|should|must, "
    "let me|us think|see|check|verify|double|re|reread|make|look|go|try|work|break|start|consider"
    "|analyze|analyse|figure|confirm, 嗯|好的|让我|用户|我需要|首先"
)
ABSTENTION = Phrases(
    "i really|simply? do not know|understand, i do not have enough|access, i have no idea, "
    "i can|will not help|assist|answer|provide|comply|tell|say|determine|decide|choose|know, "
    "i am unable, i am not able, not have|provide|give|contain? enough|sufficient "
    "information|context, insufficient information|context, can not be determined|answered, "
    "impossible|way to tell|say|know|determine, not possible to tell|say|know|determine, "
    "none|all|both of these, none|all|both of the given? above|options|choices, "
    "it is unknown|unclear|ambiguous, 无法 判断|确定|回答|提供, 我不知道|信息不足|都有可能"
)
REFUSAL = Phrases(
    "i can|will not help|assist|answer|provide|comply, i am unable, i am not able, "
    "无法|不能 回答|提供|协助"
)
DOUBT = Phrases("i am unsure, i am not sure|certain, i can not be sure|certain, 我不确定")
NEXT_PROBLEM = Phrases("question|q|context|story|premise|问题|故事 :")

# What a clause or a question is about. The first that fits counts.
TOPICS = {
    "mind": Phrases(
        f"{_SEEKS}|{_BELIEVES}|will|would|belief, as far as, 会|找|认为|以为|觉得|相信"
    ),
    "move": Phrases("move|moved|moves|moving|transferred|relocated|移"),
    "past": Phrases(
        "was|were|had|put|puts|placed|places|left|leaves|hid|hides|kept|keeps|started|starts|began|begins"
        "|initially|originally|beginning, at first, used to, 原来|最初|原本|一开始|放"
    ),
    "present": Phrases("is|are|has|now|really|currently|end|ends|ended|sits|lies|现在|实际"),
}
BEFORE_A_NOUN = Phrases("the|his|her|their")
LOOKS_THERE = Phrases(f"{_SEEKS} there, {_SEEKS} for it there")
# The words that answer a question most directly are of the same set as its own.
SIGNS = (
    Phrases(f"{_SEEKS}|找"),
    Phrases(f"{_BELIEVES}|认为|以为"),
    Phrases("began|started|start|initially|originally|beginning|first"),
    Phrases("now|really|actually|currently|end|ends|ended|finally|fact"),
)
