# Your own tools and cases. With no models listed, the two built-in baselines run;
# add one here, or give --url and --model.
tools:
  - file: tools.json
cases: cases.yaml
system: You are the assistant of an IT helpdesk. Use the tools to look things up before you answer.
