from tram_eval.core.robust.words.languages.language import Language

HINDI = Language(
    "Hindi",
    script="devanagari",
    words="""
    answer: उत्तर जवाब
    option: विकल्प विकल्पों ऑप्शन पर्याय
    thing: कथन वाक्य समाधान
    right: सही सत्य उचित उपयुक्त ठीक सटीक सर्वोत्तम
    final: अंतिम मेरा केवल
    wrong: गलत ग़लत असत्य अनुचित
    is: है हैं होगा होगी होंगे
    not_after: नहीं
    and: और तथा एवं व
    or: या अथवा
    but: लेकिन बल्कि परंतु किंतु जबकि
    because: क्योंकि चूंकि
    so: इसलिए अतः अत इस_प्रकार तो
    if: यदि अगर
    maybe: शायद संभवतः
    revise: रुकिए रुको दरअसल वास्तव_में क्षमा माफ़ सुधार
    none: कोई_नहीं कोई_भी
    refuse: नहीं_पता नहीं_जानता पता_नहीं
    all: सभी
    other: अन्य बाकी शेष
    this: यह ये जो
    explanation: व्याख्या स्पष्टीकरण कारण
    question: प्रश्न सवाल
    filler: ही भी सबसे संख्या
    ordinals: पहला,पहले दूसरा,दूसरे तीसरा,तीसरे चौथा,चौथे पांचवां,पाँचवाँ
    greeting: ज़रूर जरूर नमस्ते बिल्कुल
    pleasantry: आशा_है मुझे_आशा उम्मीद_है धन्यवाद
    """,
)
