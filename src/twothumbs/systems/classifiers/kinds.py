"""The kinds of classifiers, in the order in which reports describe them."""

from twothumbs.systems.classifiers.contract import CLASSIFIERS

CLASSIFIERS.add_homes(
    __package__,
    {
        "naive-bayes": "naive_bayes:NaiveBayes",
        "svm": "svm.kind:Svm",
        "maxent": "maxent:MaxEnt",
        "nbsvm": "nbsvm:Nbsvm",
        "f1-svm": "f1_svm:F1Svm",
        "pretrained": "pretrained.ready:PretrainedClassifier",
        "finetune": "pretrained.finetuned:Finetune",
        "attention": "attention.kind:Attention",
        "llm": "llm:Llm",
        "python": "python.kind:PythonClassifier",
        "predictions": "predictions:OutsideAnswers",
        "majority": "majority:Majority",
    },
    default="svm",
)
CLASSIFIERS.shared_parts.append(f"{__package__}.questions:ByQuestion")
