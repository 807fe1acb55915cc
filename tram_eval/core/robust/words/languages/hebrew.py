from tram_eval.core.robust.words.languages.language import Language

HEBREW = Language(
    "Hebrew",
    script="hebrew",
    words="""
    answer: תשובה התשובה תשובות התשובות שהתשובה והתשובה תשובתי
    option: אפשרות האפשרות אפשרויות האפשרויות אופציה האופציה סעיף
    thing: טענה הטענה היגד ההיגד הפתרון
    right: נכון נכונה הנכונה הנכון נכונות הנכונות נכונים המתאימה הטובה
    final: הסופית סופית רק
    wrong: שגוי שגויה השגויה שגויות מוטעית
    is: היא הוא הן הם הינה
    not: לא אינה אינו אינן איננה ולא
    and: ו וגם
    or: או
    but: אבל אלא אך
    because: כי מכיוון משום
    so: לכן ולכן לפיכך לסיכום
    choose: בוחר אבחר נבחר
    if: אם למשל
    maybe: אולי ייתכן
    revise: רגע בעצם סליחה תיקון
    none: אף_אחת אף_תשובה
    refuse: לא_יודע לא_ניתן_לקבוע
    other: אחרת האחרות שאר
    this: זו זה זאת
    explanation: הסבר נימוק
    question: שאלה השאלה
    filler: ביותר מספר אני שלי
    ordinals: הראשונה השנייה השלישית הרביעית החמישית
    greeting: בוודאי שלום
    pleasantry: מקווה אני_מקווה
    """,
)
