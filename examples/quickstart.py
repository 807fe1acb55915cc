"""Score three made-up responses."""

from tram_accuracy import TRAMAccuracy

responses = [f"The final answer is ({letter})." for letter in "ABC"]
print(TRAMAccuracy().compute(predictions=responses, references=["A", "B", "D"]))
