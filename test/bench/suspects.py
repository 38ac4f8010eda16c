"""cleanlab over scikit-learn's boosting, for suspects.ts. It prints each row's doubt, and the seconds after the imports."""

import json
import sys
import time

import pandas as pd
from cleanlab.rank import get_label_quality_scores
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict

start = time.perf_counter()
X = pd.read_csv(sys.argv[1])
y = X.pop("class").astype("category").cat.codes.to_numpy()
X = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
folds = StratifiedKFold(5, shuffle=True, random_state=1)
model = HistGradientBoostingClassifier(random_state=1)
probabilities = cross_val_predict(model, X, y, cv=folds, method="predict_proba")
doubt = -get_label_quality_scores(y, probabilities)
print(json.dumps({"doubt": doubt.tolist(), "seconds": time.perf_counter() - start}))
