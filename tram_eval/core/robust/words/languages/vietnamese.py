VIETNAMESE = """Vietnamese, latin
answer: đáp_án câu_trả_lời trả_lời
answers: các_đáp_án từng_đáp_án các_câu_trả_lời
option: phương_án lựa_chọn tùy_chọn
thing: phát_biểu câu ý kết_quả
right: đúng chính_xác phù_hợp hợp_lý
final: cuối_cùng chỉ_có
wrong: sai bị_loại
is: là
not: không không_phải chẳng chưa loại không_thể
and: và
or: hoặc hay
but: nhưng mà tuy_nhiên
because: vì bởi_vì
so: vậy vì_vậy do_đó nên như_vậy tóm_lại
choose: chọn
if: nếu ví_dụ
maybe: có_lẽ có_thể
revise: khoan thực_ra xin_lỗi đính_chính
none: không_có_đáp_án không_có_phương_án
refuse: không_biết không_thể_xác_định không_thể_trả_lời
all: tất_cả
other: khác còn_lại
this: này đây đó
explanation: giải_thích lý_do
question: câu_hỏi
filler: nhất các số tôi sẽ chính phải
ordinals: thứ_nhất,đầu_tiên thứ_hai thứ_ba thứ_tư thứ_năm
greeting: chắc_chắn_rồi xin_chào
pleasantry: hy_vọng hi_vọng
"""
