"""The words round a choice."""

import re

from tram_eval.core.robust.wordings import BE

# A pattern that ends in $ looks at the text just before a position; most others, just after.

_LAYOUT = r"\\(?:boxed|text[a-z]*|math[a-z]+|bf|left|right|large|underline|displaystyle|quad)"
# From a cue to its choice: markup, and words that add nothing.
LEAD = re.compile(
    rf"""(?:\s+|[*_`"'“”‘«$(\[{{}}【「『:,>#~=→➡👉✅️•]+|[-–—]+(?=\s)|\.\.\.|…"""
    rf"|{_LAYOUT}|\\[n(\[ ,]"
    r"|<(?:strong|em|span|p|code|[biu])\b[^<>]{0,60}>(?=[^<]{0,200}</)|<(?=[a-z]>)"
    r"|(?:option|choice|letter|answer|alternative|statement|the|\w{3,12}ly|most|indeed|therefore"
    r"|thus|then|still|now|again|either|both|to be|also|la|el|die|opción|opção|letra|lettre|donc"
    r"|alternativa|opzione|вариант|l['’]option|a(?= (?:opção|letra|alternativa|[b-e]\b)))\b"
    r"|选[项择]?|選項|選択肢){0,24}"
)
TEXT_LEAD = re.compile(
    r"(?:(?:an?|about|around|that|it is|it['’]s|on|at|in|equal to)\s|[\s$*\"€£≈{]|\\[a-z]*){0,8}"
)
CLOSE = re.compile(r"""(?:[*_`$"'”’»>】」』]|[\\ ]{0,2}[)\]}]|\\right|</\w{1,9}>){0,12}""")
SEPARATOR = re.compile(r"""[ \t.:,*_()"“$=–—-]{0,8}(?:\\text\{ ?)?""")
DECORATION = re.compile(
    r"(?:\s*(?:<\|\w{1,20}\|>(?:assistant\b)?|<s>|assistant[:\n])){0,4}\s*"
    r"(?:(?!\.\d)[^\w(\[$\\<−-]){0,24}"
    r"(?:a: (?=\(?[a-z](?:[.)]|\Z)))?"  # The "A:" of a "Q:" and "A:" prompt.
)

# A letter that is no part of a word, an abbreviation or a formula.
LETTER = re.compile(
    r"[a-z](?![a-zà-ɏ\d°^+]|_[a-z\d{]|['’][a-z]|\.[a-z]\.|[-/][a-z]{2}|\((?:\w|\d+)[),]"
    r"|\$? ?(?:[+×≈]|= ?\S|\\(?:c[ua]p|times|cdot|[lg]eq?|sub|in|approx|to|rightarrow)))"
)
STOP = re.compile(r"[ \t]*(?:[^\w \t\"“$]|[^\0-ɏ]|\Z)|  ")
# Before these, "A" is not the article, nor "I" the pronoun.
CONNECTIVE = re.compile(
    r" (?:because|since|as|and|or|is|which|but|for|given|based|due|with|in|if|here|seems"
    r"|correct|the|porque|car|weil|ist|es|est)\b"
)
LATIN = re.compile(r"[a-zà-ɏ\d]")
CAPITAL = re.compile(r"[A-Z](?<![A-Za-z\d\\^_°].)(?![A-Za-z\d])")
SMALL_LABEL = re.compile(r"(?:\((?<![\w$}]\()|ption )([a-z])(?![^\s).,:])")
# A cheap first look for a label that could close a clause.
LABEL_ENDS = (
    re.compile(r"[.:)*\]](?<=\W([A-Za-z]).)(?:(?<=[A-Z].)|(?<=\W[(\[*]..))"),
    re.compile(r"ption ([A-Za-z])\b"),
)
LAST_LETTER = re.compile(r"([a-z])(?<![a-z/].)(?:[\W_]|</\w+>)*$")
LABEL_WORD = re.compile(r"(?:\b(?:option|choice|answer|letter)|选项|選項)[ *(\[\"']{0,4}$")
LETTER_RUN = re.compile(r"(?=[A-J]{2})A?B?C?D?E?F?G?H?I?J?\b")
OPENS = re.compile(
    r"""[*_`$"'} ]{0,6}(?:[.):,;\]】。、\r\n(<–—-]|\\[)\]]|\Z|です|입니다|(?<= )[A-Z\d“])"""
    r"| because| since| ?[^\w\0-\x7f]"
)

# Lists and hedges.
FIRST_ITEM = re.compile(
    r"[ \t*•#-]{0,9}(?:\d\d?\. \**)?(?:option |choice )?\(?([a-z])(?:[.):](?![a-z]\.)|\*\*"
    r"| [-–❌✅]|(?=[ \r]*(?:\n|\Z)))"
)
ITEM = re.compile(r"\n" + FIRST_ITEM.pattern)
INLINE_B = re.compile(r"\. B[.)] ")
LATER_PART = re.compile(r"\s\(?(?:b|ii)\) ")
EXPLAINS = re.compile(r"[^\n]{0,99}\n\W*(?:explanation|reason|why|the other|\n\s*\w[^\n]{30})")
ALSO = re.compile(
    r"[ \t]*(?:[,(] ?)?(?:(?:and/or|or|and|ou|oder|und|[yoe]|или|и)\b|[/&,、和或と]者?|または|또는)"
    r"(?: (?:maybe|perhaps))?[ \t]*| (?=\([a-z]\) )"
)
OR_LATER = re.compile(r"(?:(?!because|since|not|than)[^.\n(]){1,60}? or(?= \([a-z]\))")
AFTER_AND = re.compile(r"\b[a-z](?:,|,? and|,? or) $")
JOINED = re.compile(
    r"[^\w,/]*(?:[,/]|,? ?(?:or|and|nor|[和或、]))\W*(?:(?:option|choice|an?|the|on|at|in)\b\W*)?"
)
VERB = re.compile(
    r",? (?:is|are|was|were|being|would|can|does|do|ha(?:s|ve)|both|(?:seem|refer|describe|suggest"
    r"|mean|state|say|ignore|give|fail|come|fall|lack|assume|claim|talk|mention|look|contradict)s?"
    r"|implies|focuses|misses)(?:n['’]t|not)?\b"
    r"(?! (?:both |all |equally )?(?:correct|right|valid|possible|true))"
)

# From a subject to its verdict: "B, then, would be correct", "B (Tuesday) is", "B. ... This is".
SUBJECT_GAP = re.compile(
    r"(?:\W|[_是选项也]|\b(?:\w+ly|would|must|should|will|seems|appears|to|which|that|then|therefore"
    r"|thus)\b)*|[^\w(]*\([^()]*\)\W*"
)
ASIDE = re.compile(r"""[ *]*[.:,("“–—-]""")
PRONOUN = re.compile(
    r"(?:\b(?:this|that|it|which)(?: (?:option|choice|statement|one|answer))?"
    r"(?: \w+ly| would| seems to| appears to)? |[^\w\s]\s*)$"
)
# From a subject to its value: "it is", "corresponds to", "so".
_FIRM_LINK = (
    r"\b(?:is|be|so|thus|therefore|hence|leav(?:es|ing)|makes? (?:it|that)|mean|think|believe|say"
    r"|guess|left with|choose|select|but|yes)\b|['’]s|[是为]"
)
LINK = re.compile(
    rf"(?:(?P<firm>{_FIRM_LINK})|\b(?:are|was|were|matches|gives|get|equals|takes|lasts|means"
    r"|(?:correspond|close|near|point|lead|equal|round|align|chang)\w*(?: \w+){0,2} (?:to|with))\b"
    rf"|(?<!options)(?<!choices):|[=≈→⇒]|\\approx)(?:[^\w.!?\\]|_|{_LAYOUT}|\\[(\[$]|<\w+(?=>)"
    r"|\b(?:\w+ly|an?|the|on|at|in|about|therefore|thus|then|more|most|option|choice|answer|letter)"
    r"\b)*$"
)
IT_IS = re.compile(
    r"(?:\b(?:it|that|this)(?:['’]s| is| (?:must|should|has to) be)(?: \w+ly)?"
    r"|\b(?:so|therefore|thus|hence|leaves|mean|say|think),?"
    r"|\b(?:ans|choice|option|output|response|solution|result|prediction|conclusion|verdict):) $"
)
IN_PASSING = re.compile(
    r"\b(?:after|before|between|since|from|past|until|like|including|such as)\W+$"
)

# Refusal, rejection, doubt and second thoughts.
NO_OPTION = re.compile(
    r"none\b|neither\b|not (?:among|listed|one of|in the|provided|given|available)|无正确|没有正确"
    r"|(?:can(?:not|['’]t)|unable to|impossible to) (?:be )?(?:determin|work|answer|tell|say)"
)
_WRONG = (
    r"incorrect|wrong|unlikely|irrelevant|implausible|impossible|invalid|ruled out|eliminated"
    r"|excluded|distractor|tempting|too \w+|less \w+|(?:not|n['’]t) (?:\w+ ){0,2}?(?:correct|right"
    r"|answer|best|likely|fit|match|work|apply|valid|option|choice|it\b)"
)
REJECTED = re.compile(
    rf"(?:[^\w\n]{{1,6}}(?:this|that|it|which))?,? (?:{BE}|seems|does|can)(?: also| an?)? ?"
    rf"(?:be )?(?:false|{_WRONG})|[^\w\n]{{1,6}}(?:(?:{_WRONG})(?![ ,]{{1,2}}\w)|[❌✗✘])"
)
NOT = re.compile(r"(?:\bnot|n['’]t) [^,;]*$")
IS_NOT = re.compile(r"\W{0,4}(?:is|are|was|were|does|do|did|would|can|has)(?: ?not|n['’]t)\b")
NEGATED = re.compile(
    r"(?:\b(?:not|cannot|never|neither|nor|than|instead of|unlike|except|eliminat\w+|exclud\w+"
    r"|rul\w+ out|nicht)|n['’]t|不是?|排除)(?: (?:be|on|in|at|an?|the|option|choice"
    r"|think|say|that|choose|select|pick"
    r"""|believe|mean|sure|correct|right|best|final|answer|it['’]s|is))*[ *_"'“(\[]*$"""
)
DOUBTED = re.compile(
    r"\b(?:if(?! i (?:had|have|must|were))|unless|whether|suppos\w+|otherwise|tempt\w+|at first"
    r"|i initially|(?:might|may|could|some(?: \w+)?) (?:think|say|argue|believe|assume))\b"
    r"(?!.*\bbut\b)|\b(?:wrong|incorrect|other|another|second|next|previous|earlier|initial"
    r"|original|first|your|common|possible|example)\b[ -]*(?:(?:best|most \w+) )?$"
)
DOUBTFUL_CUE = re.compile(r"\b(?:other|wrong|incorrect|tempting|common|could|might|may)\b")
DOUBTED_AFTER = re.compile(r",? (?:only )?(?:if|had)\b(?! (?:we|i|you)\b)|\?")
UNDECIDED = re.compile(
    r"\?|\b(?:whether|depends|can(?:not|['’]t) (?:be )?(?:determin|tell|say|answer|choose)|unable"
    r"|insufficient|not (?:enough|possible|sure|clear)|unclear|(?:difficult|hard|impossible) to"
    r"|let['’]s|let (?:me|us)|(?:we|i) (?:need|want)|none of)"
)
REVISION = re.compile(
    r"[.!?…\n,—][\s*]{0,9}(?:(?:but|however|oh|hmm),? )?(?:in fact|my (?:mistake|apolog)"
    r"|i apologi|wait|actually|no[,:—]|hang on|hold on|sorry|oops"
    r"|correction|(?:up)?on (?:\w+ )?(?:thought|reflection|review|recon\w+|inspection)|scratch that"
    r"|i (?:was wrong|made an? (?:mistake|error))|let me (?:reconsider|correct)|等等|不对|更正"
    r"|(?=i mean))"
)
RETRACTION = re.compile(
    rf"\W{{0,6}}(?:no\W{{1,3}})?(?:that|this)(?:['’]s| is| was| can| does) ?(?:{_WRONG})"
)
CONCLUDING = re.compile(
    r"\b(?:therefore|thus|hence|so|consequently|in (?:conclusion|summary|short)|overall|answer"
    r"|conclude|leav(?:es|ing)|(?:this|which|that) (?:means|gives|makes)|as a result|based on"
    r"|most|closest|best|correct)\b|所以|因此|综上|したがって|따라서"
)

# Sentences. One runs on past "B." and past a colon at the end of a line.
SENTENCE_END = re.compile(
    r"[.!?。\n](?:(?<=[.!?])(?<![\s(*.][a-z]\.)[*\"”)]{0,3}\s+|(?<=。)"
    r"|(?:(?<=[^:\r\n]\n)(?<!\$\$\n)(?<!\\\[\n)|(?<=[^:\n]\r\n))\s*)"
)
CLAUSE_END = re.compile(
    r"[ \t%]*(?:\.(?!\d)|[!;:(。\r\n<]|\Z|,? ?(?:because|since|as|which|not)\b)"
)
NOTHING_MORE = re.compile(r"[\W_]{0,40}(?:<[^<>]{1,20}>\s*){0,3}\Z")
NEW_SENTENCE = re.compile(
    rf"(?:\n|[.!。] )(?:[\s*_`$(\[{{>#\"]|{_LAYOUT}|\\[(\[]|<\w+>|option|choice)*$"
)
FINISHED = re.compile(r"(?:[.!。](?<!\d\.\d\.)|\*\*)[^\w=]{0,6}$")

# Reasoning, and whatever follows the response proper.
_THINK = r"(?:\w{1,9}:)?(?:think|thinking|thought)"
REASONING = re.compile(
    rf"[<\[◁](?:(?P<open>{_THINK}[>\]▷]|\|begin_of_thought\|>"
    r"|\|channel\|?>(?:analysis|commentary|thought))"
    rf"|/{_THINK}[>\]▷]|\|end_of_thought\|>|\|channel\|>final|channel\|>)"
)
BARE_CHANNEL = "assistantfinal"  # The final channel's marker, with its special tokens skipped.
TAG = re.compile(rf"[<\[◁](?i:[|/]|start_of|channel|{_THINK})")
END_OF_TURN = re.compile(r"<(?:\|(?:im_start\|>user|endoftext|user\|)|/s>|start_of_turn>user)")
_BARE_ANSWER = r"(?:[a-z]\. )?the answer is [(. ]{0,5}[a-z]\b[^\n]{0,60}"
NEW_QUESTION = re.compile(
    r"\n[ \t#*>\[]{0,9}(?=[nafqpuehвt问题問(]|[a-z]\. )"  # The look ahead saves time.
    r"(?:(?:(?:next|new|another|follow-up) )?"
    r"(?:question|q|problem|exercise|user|human|pregunta|frage|вопрос|问题|题目|問題)"
    r"(?: ?#?\d{1,4})?\**(?:[:\]]|(?<=\d)\.|\r?\n)"
    rf"|(?P<key>(?=(?:{_BARE_ANSWER}\n){{2}}{_BARE_ANSWER}))"  # An answer key to other questions.
    r"|(?P<list>(?=\(?a[.)][^\n]{0,400}\s\(?b[.)] )))"
)
ASKS = re.compile(r"(?:\?|\n\W*(?:options|choices):)\W*$")
LISTED = re.compile(r"\s\(?[ab][.)] ((?:(?! \(?[bc][.)] )[^\n]){1,80})")

# The commonest endings by far, in their usual case.
PLAIN_ENDING = re.compile(
    r"(?:(?<=[.?\n] The )|(?<=\nThe )|(?<=^The )|(?<=^ The )|(?<=\nTherefore, the correct )"
    r"|(?<=\. Therefore, the )|(?<=\nTherefore, the )"
    r"|(?<=\. So the )|(?<=Answer: The )|(?<=[.\n] The final )|(?<=\nThe final )|(?<=\.  The ))"
    r"answer is \(?(?P<stated>[A-J])\)?(?=\.?\s*\Z)"
    r'|(?<=", ")answer_\w{1,9}": "(?P<field>[A-J])"(?=}\s*\Z)'
)

# Full-width forms, odd spaces, and Cyrillic capitals that stand in for Latin labels.
LOOKALIKE = re.compile(
    r"[！-～\u3000\u00a0\u202f\u200b\u2060\ufeffİАВС](?:(?<![АВС])|(?<!\w.)(?=[).*]|\s*\Z))"
)
PLAIN = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
PLAIN |= {"А": "A", "В": "B", "С": "C", "İ": "I"}  # İ would lower-case to two characters.

# Options' texts are compared token by token, so that "9:30 a.m." equals "9:30 AM".
TOKEN = re.compile(
    r"[ap]\.m\b|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|\d+(?:,\d{3}(?!\d))*(?:[.:]\d+)*"
    r"|(?<!\w)\.\d+|\\[a-z]+|(?<![\w)])[-−](?=\\?\$?[\d\\])|[+=<>^×]"
)
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
SPELLINGS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split())}
SPELLINGS |= {"a.m": "am", "p.m": "pm", "−": "-", "\\times": "×", "percent": "", "dollars": ""}
SILENT_MACRO = re.compile(rf"{_LAYOUT}|\\(?:[dt]?frac|circ)")
DIGIT = re.compile(r"\d")
OPENING_WORDS = re.compile(r"[a-z]+(?: (?!because|since|as|which|not)[a-z]+){0,4}")
LONG_WORD = re.compile(
    r"\b(?<!\\)(?!percent|dollars|times|three|seven|eight|eleven|twelve)[a-z]{5,}\b"
)
MATHS = re.compile(r"[\\^_<>]")
PROSE = re.compile(r"[a-z]{4} [a-z]+ [a-z]{4}")
BARE_NUMBER = re.compile(r"(-?\d[\d,]{0,20}(?:\.\d{1,20})?)[*$}\\)\] ]{0,6}(?:\.(?!\d)|\r?\n|\Z)")
UNIT = re.compile(r"(?: [^\W\d]{1,12}){0,2}")
# Part of a longer value is another value: "2 hours 15 minutes", "5 million", "10-12".
VALUE_GOES_ON = re.compile(
    r"(?:,? (?:and|to) |\}? ?(?:[-–+×x*/^=]|\\times|\\cdot) ?| |(?<=\d), )[($\\{]{0,3}\d"
    r"| (?:hundred|thousand|[mb]illion|and a half)|\}?[{^]"
)
VALUE_BEGAN = re.compile(
    r"(?:(?:\d|\W[a-z]|\)) ?(?:[-–+×/^]|\\times|\\cdot)|[_^}]\{|\w[_^]"
    r"|\d(?: [a-z]{3,}(?<!was)(?<!are))?(?: and| to)?(?= )) ?[($]?$"
)
