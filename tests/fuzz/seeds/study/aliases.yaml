cohorts:
  a: &a {path: a.csv, metadata: [{path: m.csv, by: cell}], sample: s, outcome: {column: r, positive: {matches: "^R"}}}
  b: {<<: *a, keep: {t: [x, y]}}
  c: {like: b, outcome: {time: t, event: e}}
train: a
test: [b]
methods: {pencil: {steps: 5}, other: {like: pencil}}
