from tram_eval.core.robust.words.languages.language import Language

BENGALI = Language(
    "Bengali",
    script="bengali",
    words="""
    answer: উত্তর* জবাব*
    option: বিকল্প* অপশন* পছন্দ
    thing: বিবৃতি* উক্তি* সমাধান
    right: সঠিক* ঠিক সত্য উপযুক্ত শুদ্ধ
    final: চূড়ান্ত আমার শুধু কেবল
    wrong: ভুল অসত্য মিথ্যা বেঠিক অশুদ্ধ
    is: হল হলো হবে হচ্ছে হয়
    not_after: নয় না নহে
    and: এবং ও আর
    or: বা অথবা কিংবা
    but: কিন্তু বরং তবে
    because: কারণ যেহেতু কেননা
    so: সুতরাং অতএব তাই অর্থাৎ কাজেই তাহলে
    if: যদি
    maybe: সম্ভবত হয়তো
    revise: দাঁড়ান আসলে দুঃখিত সংশোধন
    none: কোনটিই কোনোটিই কোনটি_নয়
    refuse: জানি_না বলা_সম্ভব_নয় নির্ণয়_করা_সম্ভব_নয়
    all: সব সবগুলো সবগুলি
    other: অন্য অন্যান্য বাকি
    this: এটি এটা এই যা
    explanation: ব্যাখ্যা বিশ্লেষণ
    question: প্রশ্ন
    filler: নম্বর নং সবচেয়ে
    ordinals: প্রথম দ্বিতীয় তৃতীয় চতুর্থ পঞ্চম
    greeting: অবশ্যই নমস্কার
    pleasantry: আশা_করি ধন্যবাদ
    """,
)
