# `python tests/tools/hooks.py` writes the patterns, from the endings that the formats give.
- id: ruleengine
  name: ruleengine run
  description: Judge diagrams as they are drawn.
  entry: ruleengine run --as-found
  args: ["--"]
  language: python
  files: (?i)\.(archimate|bpmn|bpmn\.xml|bpmn2|bpmn20\.xml|dio|dio\.html|dio\.png|dio\.svg|dio\.xml|drawio|drawio\.html|drawio\.png|drawio\.svg|drawio\.xml|eap|eapx|excalidraw|excalidraw\.json|excalidraw\.md|excalidraw\.png|excalidraw\.svg|potm|potx|ppsm|ppsx|pptm|pptx|qea|qeax|svg|vsdm|vsdx|xmi)$
  require_serial: true

- id: ruleengine-fix
  name: ruleengine fix
  description: Repair what can be repaired, in place.
  entry: ruleengine fix --as-found
  args: ["--"]
  language: python
  files: (?i)\.(archimate|bpmn|bpmn\.xml|bpmn2|bpmn20\.xml|dio|dio\.html|dio\.xml|drawio|drawio\.html|drawio\.xml|excalidraw|excalidraw\.json|potm|potx|ppsm|ppsx|pptm|pptx)$
  require_serial: true

- id: ruleengine-render
  name: ruleengine run --render
  description: Judge diagrams as code, drawn with the tools on the PATH.
  entry: ruleengine run --render --as-found
  args: ["--"]
  language: python
  files: (?i)\.(d2|dot|gv|markdown|md|mdx|mermaid|mmd|plantuml|pu|puml|qmd|rmd|wsd)$
  require_serial: true
