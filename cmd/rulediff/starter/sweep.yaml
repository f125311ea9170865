# A sweep file. Its keys are the flags of `rulediff run`, and a flag on the
# command line takes the place of its key. Paths start from this file's folder.
#
#   rulediff check --config sweep.yaml    shows what would be asked
#   rulediff run --config sweep.yaml      asks it, and prints the report

# Without a model, the server's only one is used.
# model: [qwen3:30b]

# Each rule becomes an arm beside the baseline. Built in: default-to-refusal,
# balanced and annotated.
rule: [draft.txt]

# Files, folders or built-in suites. A few fixtures show how it works; a
# finding takes dozens. Add `full` for more than 300.
fixtures: [questions.yaml]

# Every fixture is asked once per seed in every arm.
seeds: 5
# until: settled

# With a folder named here, running again asks only for what is new.
# out: out/first

# host: [http://127.0.0.1:11434]
# system: base-prompt.txt
# think: off
# option:
#   temperature: 0.7
# guard: [both]
# for: 8h
