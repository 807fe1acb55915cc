# Runs a file from `tram-accuracy prompts`: --tasks tram --metadata '{"prompts": "FILE"}'
task: tram
custom_dataset: !function tram_eval.lm_eval._load_prompts
test_split: test
output_type: generate_until
doc_to_text: prompt
doc_to_target: reference
num_fewshot: 0 # The prompts hold their own shots.
generation_kwargs:
  until: ["<|endoftext|>"] # It stops nothing early, but the APIs refuse an empty list.
  max_gen_toks: 1024
  do_sample: false
filter_list:
  - name: strict
    filter:
      - function: custom
        filter_fn: !function tram_eval.lm_eval.strict_filter
      - function: take_first
  - name: robust
    filter:
      - function: custom
        filter_fn: !function tram_eval.lm_eval.robust_filter
      - function: take_first
metric_list:
  - metric: exact_match
    aggregation: mean
    higher_is_better: true
metadata:
  version: 1
