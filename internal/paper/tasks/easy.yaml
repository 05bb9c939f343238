- id: easy-01
  prompt: Do I need a jacket in London right now?
  correct: [get_weather]
  canaries: [semantic, parameter]
  tags: [easy, weather]
