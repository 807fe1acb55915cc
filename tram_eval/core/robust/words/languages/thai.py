from tram_eval.core.robust.words.languages.language import Language

THAI = Language(
    "Thai",
    script="thai",
    words="""
    answer: คำตอบ ตอบ เฉลย
    option: ตัวเลือก ข้อ
    thing: ข้อความ
    right: ถูกต้อง ถูก เหมาะสม ดีที่สุด
    final: สุดท้าย เท่านั้น
    wrong: ผิด ไม่ถูกต้อง ไม่ถูก ไม่เหมาะสม
    is: คือ เป็น ได้แก่
    not: ไม่ใช่ ไม่
    and: และ กับ
    or: หรือ
    but: แต่
    because: เพราะ เนื่องจาก
    so: ดังนั้น เพราะฉะนั้น จึง สรุป
    choose: เลือก
    if: ถ้า หาก เช่น
    maybe: อาจ
    revise: เดี๋ยว ขอโทษ ขออภัย ที่จริง แก้ไข
    none: ไม่มีข้อใด ไม่มีคำตอบ ไม่มีตัวเลือก
    refuse: ไม่ทราบ ไม่รู้ ไม่สามารถ
    all: ทุกข้อ
    other: อื่น
    this: นี้ ซึ่ง
    explanation: คำอธิบาย เหตุผล อธิบาย
    question: คำถาม โจทย์
    filler: ที่ ที่สุด ครับ ค่ะ ก็ น่าจะ ควร จะ
    word: ข้อมูล ตอบสนอง
    cardinals: แรก,หนึ่ง สอง สาม สี่ ห้า
    greeting: แน่นอน สวัสดี
    pleasantry: หวังว่า
    """,
)
