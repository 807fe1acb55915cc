"""A few steps of GRPO on TRAM's prompts. It needs: pip install trl torch

tram-accuracy prompts --task duration --per-category 8 -o prompts.jsonl
python examples/grpo.py prompts.jsonl
"""

import sys

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

import tram_eval

questions = Dataset.from_json(sys.argv[1]).select_columns(["prompt", "options", "reference"])
chats = questions.map(lambda row: {"prompt": [{"role": "user", "content": row["prompt"]}]})
GRPOTrainer(
    model="HuggingFaceTB/SmolLM2-135M-Instruct",
    reward_funcs=tram_eval.reward("reference", options_column="options"),
    train_dataset=chats,
    args=GRPOConfig(
        "grpo_run",
        max_steps=4,
        per_device_train_batch_size=4,
        num_generations=4,
        max_completion_length=24,
        logging_steps=1,
        bf16=False,  # So that it also runs on a CPU.
        save_strategy="no",
        report_to="none",
    ),
).train()
