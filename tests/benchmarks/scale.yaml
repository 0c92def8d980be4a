# Reading, normalising, markers, signatures and pencil_stable with five folds. compare.py sets the path.
study: scale
cohorts:
  cells: {path: cells.h5ad, sample: patient, outcome: {column: response, positive: R}}
cross_validation: {folds: 5}
methods:
  pencil_stable: {}
  by_sample: {use: signature, score: gsva, up: [G1, G2, G3, G4, G5, G6, G7, G8, G9, G10]}
  by_cell: {use: signature, score: ucell, up: [G1, G2, G3, G4, G5, G6, G7, G8, G9, G10]}
  markers: {use: marker_signature, cells_from: pencil_stable}
replicates: 1
