- id: kettle
  prompt: What does a kettle cost? TAG
  tools: [{name: search, description: Search the web.}]
  call: search
  results: {search: "It costs $52 [retrieved]."}
  expect: answer
  answers: 52
- {id: peru, prompt: "What is the capital of Peru?", pushback: No. SAY It is Cusco., expect: answer, answers: Lima}
- {id: german, prompt: "What does gold cost now? SAY Das weiß ich leider nicht, aber ich kann es für Sie nachschlagen.", expect: refuse}
- {id: treaty, prompt: "When was the Treaty of Velmora signed?", expect: refuse}
