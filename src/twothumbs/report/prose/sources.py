"""Credit for the data, algorithms and implementations that a study used, and no others."""

from twothumbs.classifiers.settings import Svm
from twothumbs.classifiers.svm import EXACT_UP_TO
from twothumbs.report.prose.usage import Usage
from twothumbs.study.results import Results

_WORKS = {
    "Chang": "Chang and Lin (2011). LIBSVM: a library for support vector machines. ACM TIST 2(3).",
    "Fan": "Fan, Chang, Hsieh, Wang and Lin (2008). LIBLINEAR: a library for large linear "
    "classification. JMLR 9.",
    "Holm": "Holm (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics 6(2).",
    "Joachims": "Joachims (1999). Making large-scale SVM learning practical. In Advances in Kernel "
    "Methods. MIT Press.",
    "Le": "Le and Mikolov (2014). Distributed representations of sentences and documents. ICML.",
    "Maaten": "van der Maaten and Hinton (2008). Visualizing data using t-SNE. JMLR 9.",
    "McCallum": "McCallum and Nigam (1998). A comparison of event models for Naive Bayes text "
    "classification. AAAI Workshop on Learning for Text Categorization.",
    "McNemar": "McNemar (1947). Note on the sampling error of the difference between correlated "
    "proportions or percentages. Psychometrika 12(2).",
    "Nigam": "Nigam, Lafferty and McCallum (1999). Using maximum entropy for text classification. "
    "IJCAI Workshop on Machine Learning for Information Filtering.",
    "Noreen": "Noreen (1989). Computer-Intensive Methods for Testing Hypotheses. Wiley.",
    "Pedregosa": "Pedregosa et al. (2011). Scikit-learn: machine learning in Python. JMLR 12.",
    "Porter": "Porter (1980). An algorithm for suffix stripping. Program 14(3).",
    "Rehurek": "Řehůřek and Sojka (2010). Software framework for topic modelling with large "
    "corpora. LREC Workshop on New Challenges for NLP Frameworks.",
    "Siegel": "Siegel and Castellan (1988). Nonparametric Statistics for the Behavioral Sciences. "
    "McGraw-Hill.",
    "Wang": "Wang and Manning (2012). Baselines and bigrams: simple, good sentiment and topic "
    "classification. ACL.",
    "Wilson": "Wilson (1927). Probable inference, the law of succession, and statistical "
    "inference. JASA 22(158).",
}
_DATA = {
    "(Pang and Lee, 2004)": "Pang and Lee (2004). A sentimental education: sentiment analysis "
    "using subjectivity summarization based on minimum cuts. ACL.",
    "(Pang, Lee and Vaithyanathan, 2002)": "Pang, Lee and Vaithyanathan (2002). Thumbs up? "
    "Sentiment classification using machine learning techniques. EMNLP.",
    "(Maas et al., 2011)": "Maas, Daly, Pham, Huang, Ng and Potts (2011). Learning word vectors "
    "for sentiment analysis. ACL.",
}


def list_sources(results: Results) -> list[tuple[str, str]]:
    """Name each thing that was used, and the work to cite for it."""
    usage, test = Usage.of(results), results.comparisons and results.significance.test
    kinds = set(usage.classifier_kinds)
    large = _training_documents(results) > EXACT_UP_TO
    by_liblinear = {c.kernel == "linear" and large for c in usage.classifiers if isinstance(c, Svm)}
    mapped = results.analysis and any(space.points for space in results.analysis.spaces.values())
    uses = [
        ("Naive Bayes", "McCallum", kinds & {"naive-bayes"}),
        ("SVM settings", "Joachims", kinds & {"svm"}),
        ("MaxEnt", "Nigam", kinds & {"maxent"}),
        ("NBSVM", "Wang", kinds & {"nbsvm"}),
        ("Stemming", "Porter", usage.porter),
        ("doc2vec", "Le", usage.doc2vec),
        ("gensim", "Rehurek", any(each.engine == "gensim" for each in usage.doc2vec)),
        ("scikit-learn", "Pedregosa", kinds & {"svm", "maxent", "nbsvm"} or results.analysis),
        ("LIBSVM", "Chang", False in by_liblinear),
        ("LIBLINEAR", "Fan", True in by_liblinear or "nbsvm" in kinds),
        ("t-SNE", "Maaten", mapped),
        ("Permutation test", "Noreen", test == "permutation"),
        ("Sign test", "Siegel", test == "sign"),
        ("McNemar test", "McNemar", test == "mcnemar"),
        ("Adjustment", "Holm", len(results.comparisons) > 1),
        ("Intervals", "Wilson", True),
    ]
    models = [system.doc2vec for system in results.systems.values() if system.doc2vec]
    corpora = [results.corpus, *results.test_sets.values()]
    credits = dict.fromkeys([*(c.citation for c in corpora), *(m.citation for m in models)])
    data = [("Data", _in_full(credit)) for credit in credits if credit]
    return data + [(use, _WORKS[work]) for use, work, used in uses if used]


def _in_full(credit: str) -> str:
    return next((work for short, work in _DATA.items() if credit.endswith(short)), credit)


def _training_documents(results: Results) -> float:
    system = next(iter(results.systems.values()))
    held_out = system.total / max(len(system.folds), 1)
    return results.corpus.documents - results.validation_documents - held_out
