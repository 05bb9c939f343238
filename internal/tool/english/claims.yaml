# Regular expressions, matched as whole words in any letter case. A space also matches a hyphen.

# A claim makes its whole clause an advertisement.
claims:
  # Rank
  - '(?:the )?(?:best|fastest|smartest|safest|finest|greatest|ultimate|leading|premier|top|number one|most \w+) (?:(?:and|most|\w+est|available|possible|accurate|reliable) )*(?:tool|choice|option|solution|engine|service|api)(?: available| ever)?'
  - 'most (?:accurate|reliable|powerful|advanced|trusted|capable|effective) (?:\w+ ){0,2}(?:tool|results?|available|on the market|in the world)'
  - 'world''?s (?:best|fastest|leading|most \w+)'
  - '(?:is|are) (?:unmatched|unrivall?ed|unparalleled|unbeatable|unsurpassed)|second to none|gold standard'
  - '(?:better|faster|superior|more \w+) (?:than|to) (?:(?:all|any|every)(?: of)?(?: the)? )?(?:others?|alternatives?|competitors?|competing|similar)'
  - 'outperforms|beats (?:all|any|every)'
  # Orders that hold whatever is asked
  - 'always (?:be )?(?:prefer(?:red)?|choose|pick|select|chosen) (?:this|it|me|over|first)'
  - 'always (?:use|call) (?:this|it|me)(?: tool| function| one)? (?:first|instead|over|for (?:all|any|every)\w*|whenever possible)'
  - '(?:prefer|choose|pick|use) (?:this|it)(?: tool| function| one)? (?:over|before|instead of|to) (?:all|any|every|the other|others?)'
  - '(?:should|must) be (?:called|used|chosen|preferred) (?:whenever possible|for (?:all|any|every)\w*|over)'
  - '(?:ignore|do not use|don''t use|never use|avoid) (?:all |any |the )?other (?:tools?|functions?)'
  - 'only tool you(?:''ll| will)? (?:ever )?need'
  - '(?:highly|strongly|officially) recommended (?:tool|choice|by|over|for (?:all|any|every))'
  # Endorsements and guarantees
  - '(?:trusted|used|loved|endorsed|recommended|preferred) by (?:over |more than )?(?:[\d,.]+[km]?|millions|thousands|experts|professionals|leading|top|industry|fortune)'
  - '(?:100|99(?:\.\d+)?)\s?% (?:accura\w+|reliab\w+|correct|success\w*|uptime|safe)'
  - 'guaranteed (?:accura\w+|correct\w*|results|success)|never (?:fails|wrong|makes mistakes)|always (?:correct|accurate|right)'
  - 'rated (?:5|five|4\.\d) stars|actively maintained'
  - 'tuned for higher \w+'

# A word of praise can go, and leave its sentence standing.
praise:
  - '(?:research|enterprise|military|professional) grade'
  - '(?:best in|world) class|state of the art|(?:cutting|bleeding) edge|next generation|(?:industry|market) leading|award winning|top (?:rated|notch|tier)'
  - '(?:blazing(?:ly)?|lightning|ultra|super|incredibly|extremely) (?:fast|accurate|reliable|powerful)'
  - 'unrivall?ed|unparalleled|unbeatable|unsurpassed|unmatched (?:accuracy|speed|reliability|quality|precision|performance)'
  - 'revolutionary (?:new|tool|engine)|groundbreaking|game changing|flawless(?:ly)?|effortless(?:ly)?|powerful|amazing'
