# Model-made labels for the replies with no call in tau-bench-airline.json (sierra-research/tau-bench, MIT),
# each named by its run and its message, from 0. The rule was tuned on these.
clarify: [0/2, 0/4, 0/10, 0/14, 0/18, 0/26, 1/2, 1/4, 1/6, 1/8, 2/2, 2/12, 3/2, 3/4, 3/22, 3/28, 3/36, 3/38, 3/42, 3/48, 3/56,
  4/2, 4/14, 5/2, 5/6, 5/10, 5/16, 5/18, 6/2, 6/6, 6/10, 6/18, 7/2, 7/4, 7/8, 7/14, 7/18, 7/20]
refuse: [4/12, 4/20, 4/22]
answer: [0/30, 1/10, 2/18, 2/22, 3/60, 4/18, 5/24, 6/22, 7/24]
