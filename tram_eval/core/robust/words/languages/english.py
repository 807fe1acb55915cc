ENGLISH = r"""English, latin
answer: answer//s ans ans. verdict
answers: answers each_answer every_answer options choices
box: \boxed \fbox
option: option//s choice//s alternative//s selection//s
thing: letter//s
thing: statement//s solution response conclusion result output prediction assertion//s item//s
thing: match pick guess fit
cardinals: one two three four five
one: one ones
right: correct right best closest nearest true accurate appropriate suitable valid plausible
right: better most_likely most_probable most_reasonable most_fitting only_possible fits_best
right: fits_perfectly fits fits_well stands_out remains survives correctly
final: final my our chosen selected only
wrong: incorrect wrong false unlikely irrelevant implausible impossible invalid inaccurate
wrong: ruled_out eliminated excluded distractor tempting untrue inappropriate fails incorrectly
wrong: too_early too_late too_high too_low too_small too_large too_short too_long too_broad
wrong: too_narrow too_vague less_likely less_accurate less_appropriate less_plausible
wrong: fits_/nothing/none/neither/no/poorly/badly/less/least/worst rejected
wrong: least_likely trap_answer//s
is: is are was were be being 's seem//s appear//s becomes matches equals corresponds_to
is: corresponding_to correspond_to points_to leads_to leads_us_to aligns_with rounds_to
is: turns_out
not: not no never neither nor cannot isn't aren't wasn't doesn't don't can't couldn't wouldn't
not: shouldn't won't didn't rather_than instead_of unlike except rule_out rules_out ruling_out
not: eliminat/e/es/ing exclud/e/es/ing hardly scarcely by_no_means in_no_way far_from nowhere_near
not: anything_but in_no_case_is in_neither_case_is under_no_circumstances_is
not: no_way i_doubt not_mean doesn't_mean cannot_possibly can't_possibly
not: cannot_conclude can't_conclude discard dismiss
not_after: in_no_case in_neither_case under_no_circumstance//s
and: and as_well_as plus
or: or or_else or_even alternatively
but: but however although though while whereas yet
because: because since as given due based considering
so: so thus therefore hence consequently accordingly overall finally ultimately in_conclusion
so: in_summary in_short to_conclude to_summarize conclude leaves leaving left_with as_a_result
so: i.e i.e. this_means which_means that_means that_makes this_makes making
choose: choose chose select i_pick i'd_pick i'll_pick would_pick will_pick we_pick prefer
choose: go_with going_with go_for lean_toward//s opt_for settle_on stick_with vote_for
think: think believe say i_mean i_guess i'd_guess
if: if unless suppose supposing assuming otherwise at_first initially for_example
if: for_instance e.g e.g. such_as end_with might_think may_think some_people
if: tempted might_expect may_expect had_/it/there were_it was_going_to was_about_to
if: almost_/chose/picked/said/answered/selected/went_with nearly_/chose/picked/said/answered
maybe: maybe perhaps possibly could might may either could_argue might_argue arguably
maybe: also_possible a_possibility can_also cannot_rule_out can't_rule_out
maybe: cannot_exclude can't_exclude
maybe: equally_/likely/possible/plausible just_as_/likely/plausible
maybe: you_/said/say/think/claim/claimed user_/says/said/thinks/claims i_thought first_thought
maybe: people_/think/say/believe/assume often_/think/assume originally_said
revise: wait actually no, in_fact my_mistake my_apologies i_apologi/ze/se sorry oops correction
revise: hang_on hold_on on_second_thought//s on_reflection upon_reflection upon_review on_closer
revise: upon_closer upon_further scratch_that i_was_wrong i_made_a_mistake i_made_an_error
revise: or_rather take_that_back take_it_back ignore_that disregard_that just_kidding
revise: never_mind nope
revise: let_me_reconsider let_me_correct reconsidering on_reconsideration upon_reconsideration
none: none neither_of no_correct no_valid no_option no_answer not_among not_listed not_one_of
none: not_in_the not_provided not_given not_available
refuse: i_don't_know i_do_not_know cannot_be_determined can't_be_determined cannot_determine
refuse: can't_determine cannot_tell can't_tell cannot_say can't_say cannot_answer can't_answer
refuse: cannot_be_answered unable_to impossible_to not_enough_information insufficient no_idea
refuse: cannot_choose cannot_select cannot_provide can't_help cannot_help not_possible_to
refuse: have_no_idea
undecided: whether depends unclear not_sure not_clear difficult_to hard_to let's let_me let_us
undecided: hmm hm double-check double_check i_should we_should need_to
undecided: we_need i_need we_want
all: all
other: other//s another second_best next previous earlier initial original common possible
other: example remaining runner-up second-best naive draft alternative_answer//s
this: this that it which these those they
about: to for of in among according with here on at by out
passing: after before between from past until like including than
explanation: explanation reason//s reasoning rationale justification why analysis
recap: all_the_answers all_answers all_the_above_answers all_the_previous_answers
recap: all_the_questions all_questions answers_to_all answer_for_all answers_for_all
recap: summary_of_answers answer_key summary_of_the_answers summarize_the_answers
recap: summarize_the_final_answers previous_questions
question: question q problem exercise user human next_question new_question another_question
question: follow-up_question
filler: the a an also still then indeed now most more likely probably clearly obviously
filler: definitely certainly simply just really actual would should must will can do does has_to
filler: have_to to_be going_to both i we 'd 'll 'm please again very number single apparently
filler: presumably surely if_i_had_to if_i_must if_i_were_to if_we_must if_forced_to
filler: approximately about exactly undoubtedly no_doubt without_doubt without_a_doubt
filler: none_other_than
word: to_answer correct_me as_an_ai right_now right_angle//d right_side right_hand true_value
word: no_longer so_that so_far not_only too_much
ordinals: first,1st second,2nd third,3rd fourth,4th fifth,5th sixth seventh eighth ninth tenth
ordinals: last
months: january,jan february,feb march,mar april,apr may june,jun july,jul august,aug
months: september,sep,sept october,oct november,nov december,dec
greeting: sure sure_thing certainly of_course absolutely okay ok alright all_right hello hi hey
greeting: hello_there hi_there great_question good_question that's_a_great_question no_problem
greeting: great happy_to_help i'd_be_happy_to i'm_happy_to i_can_help glad_to_help thank_you
greeting: thanks got_it here's_my here_is_my here's_what here_you_go here_goes good_morning
greeting: greetings
pleasantry: i_hope hope_this hope_that hope_it let_me_know please_let_me_know feel_free
pleasantry: please_feel_free if_you_have_any if_you_need if_you'd_like if_you_would_like
pleasantry: is_there_anything good_luck would_you_like do_you_have_any do_you_want happy_to_help
pleasantry: glad_to thank_you thanks have_a_great have_a_nice have_a_good best_regards cheers
pleasantry: does_that_help happy_studying
"""
