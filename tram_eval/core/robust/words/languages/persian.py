PERSIAN = """Persian, arabic
answer: پاسخ* جواب*
answers: پاسخ‌ها هر_پاسخ
option: گزینه*
thing: عبارت جمله
right: صحیح درست مناسب* بهترین
final: نهایی فقط تنها
wrong: نادرست غلط اشتباه ناصحیح
is: است هست هستند می‌باشد میباشد باشد
not: نمی‌تواند
not_after: نیست نیستند نمی‌باشد
and: و
or: یا
but: اما ولی بلکه
because: زیرا چون چراکه
so: بنابراین پس لذا در_نتیجه
choose_after: را_انتخاب
if: اگر مثلا
maybe: شاید احتمالا
revise: صبر_کنید ببخشید در_واقع اصلاح
none: هیچکدام هیچ‌کدام هیچ_کدام هیچ_یک
refuse: نمی‌دانم نمیدانم نمی‌توانم
all: همه
other: دیگر سایر بقیه
this: این آن که
explanation: توضیح توضیحات دلیل
question: سوال سؤال پرسش
filler: شماره من ی
ordinals: اول دوم سوم چهارم پنجم
cardinals: یک دو سه چهار پنج
greeting: حتما البته سلام
pleasantry: امیدوارم
"""
