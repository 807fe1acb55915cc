from tram_eval.core.robust.words.languages.language import Language

GREEK = Language(
    "Greek",
    script="greek",
    words="""
    answer: απάντηση απαντήσεις
    option: επιλογή επιλογές γράμμα
    thing: πρόταση προτάσεις δήλωση λύση
    right: σωστ* ορθ* καλύτερ* καταλληλότερ* αληθής
    final: τελική μόνο
    wrong: λάθος λανθασμέν* εσφαλμέν* ψευδής
    is: είναι ήταν
    not: δεν όχι ούτε μη
    and: και
    or: ή
    but: αλλά όμως ωστόσο
    because: γιατί επειδή διότι καθώς
    so: άρα επομένως συνεπώς οπότε λοιπόν
    choose: επιλέγω επιλέγουμε διαλέγω
    if: αν εάν
    maybe: ίσως
    revise: περίμενε περιμένετε συγγνώμη διόρθωση
    none: καμία κανένα
    refuse: δεν_ξέρω δεν_γνωρίζω δεν_μπορώ
    other: άλλη άλλες υπόλοιπες
    this: αυτό αυτή που
    explanation: εξήγηση αιτιολόγηση
    question: ερώτηση
    filler: η το ο οι την τη μια θα πιο μου
    ordinals: πρώτη δεύτερη τρίτη τέταρτη πέμπτη
    greeting: φυσικά βεβαίως
    pleasantry: ελπίζω
    """,
)
