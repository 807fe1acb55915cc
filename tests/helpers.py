import subprocess
import sys


def says(letters):
    return [f"The final answer is ({letter})." for letter in letters]


def run_python(*args, **kwargs):
    done = subprocess.run([sys.executable, *args], capture_output=True, text=True, **kwargs)
    assert done.returncode == 0, done.stderr
    return done.stdout
