denied_tools: []
commentary: true
