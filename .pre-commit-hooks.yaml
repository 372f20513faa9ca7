# Only endings that promise a diagram: a logo or a package.json, named outright, would fail the hook.
- id: ruleengine
  name: ruleengine run
  description: Judge diagrams as they are drawn.
  entry: ruleengine run
  args: ["--"]
  language: python
  files: (?i)\.((drawio|dio|excalidraw)(\.(svg|png|xml|md))?|bpmn|archimate|qeax?)$
  require_serial: true

- id: ruleengine-fix
  name: ruleengine fix
  description: Repair what can be repaired, in place.
  entry: ruleengine fix
  args: ["--"]
  language: python
  files: (?i)\.(drawio|dio)(\.xml)?$
  require_serial: true
