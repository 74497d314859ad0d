"""Where a course's words lead: the topics of `help`, which also answer a wrong guess at a name."""

TOPICS = {
    "bias": (
        "The score is w.x + b. The bias b is learned like a weight whose input is always +1.",
        "For a line through the origin, type `train --bias fixed`.",
        "If your course's bias input is -1, its weight w0 is -b. See also `help threshold`.",
    ),
    "threshold": (
        "A threshold theta is a bias of -theta: w.x > theta is w.x + b > 0.",
        "For a fixed threshold of 1, type `train --start 0,0,-1 --bias fixed`. Without --bias it is learned.",
        "If reaching the threshold is enough to fire, add `--tie positive`.",
        "If outputs between -theta and theta are undecided, theta is a margin: `train --margin 0.2`.",
    ),
    "rate": (
        "The learning rate, or eta, is --rate, as in `train --rate 1/2`. An update adds rate*y*x to w.",
        "The rule w += eta*(t - o)*x is `--rate` eta for 0/1 outputs, and twice eta for -1/+1 outputs.",
        "The rule is the perceptron's, not the delta rule. For a rate that falls, see `help decay`.",
    ),
    "decay": (
        "With `train --decay epoch` the rate is rate/(1 + t), where t counts the epochs finished so far. "
        "With `train --decay update`, t counts the updates.",
    ),
    "tie": (
        "`train --tie mistake` updates whenever y*score <= 0. `train --tie positive` has sign(0) = +1, and "
        "`train --tie negative` has sign(0) = -1; then only a wrong prediction updates.",
    ),
    "weights": (
        "`model` shows the weights, `plot weights` how they changed, and `plot norm` the length of w.",
        "To set the first ones, list them and then the bias: `train --start 0.4,-0.1,0.2`.",
    ),
    "start": (
        "List the weights and then the bias: `train --start 0.4,-0.1,0.2`. For many classes, give a list "
        'for each, in quotes and parted by semicolons: "1,0,0; 0,1,0; -1,-1,0".',
        "To ask about given weights with no data, type `clear` and then `train 0 --start 1,-0.5,0.2`.",
    ),
    "epochs": (
        "An epoch is as many steps as there are rows. `train --epochs 5 --order cyclic` makes five passes.",
        "`log epochs` is the table of them; `plot errors` and `plot updates` are their curves.",
    ),
    "multiclass": (
        "Three classes or more each get a w and a b, and the highest score wins. A mistake is added to the "
        "row's own class and taken from its best rival. Add a row of each class, or `load iris`.",
        "With `train --multiclass all`, it is taken from every rival that the own class fails to lead.",
        "With `train --multiclass one-vs-rest`, each class is a two-class perceptron of its own.",
    ),
    "lab": (
        "For a lab report, `load` the data, and then:",
        "  `test 0.3` sets test rows aside.",
        "  `train --epochs 20 --order shuffled --scale` trains.",
        "  `plot errors` draws training and test error, and `log epochs` lists them.",
        "  `compare margin 0 1 10 --epochs 20` tries any setting at several values.",
        "  `export plot a.svg` and `export table a.csv` write the last ones shown.",
    ),
    "homework": (
        "Most courses take the rows in turn: `next --order cyclic --rate 1` shows an update.",
        "`log epochs` is the table of epochs. docs/homework.md has a line to type for each convention.",
    ),
    "margin": (
        "`train --margin 1` also updates on rows that are right but close. `check` gives the data's margin.",
    ),
}
_OTHER_NAMES = {  # of topics, and of the command `test`
    "rate": ("lr", "eta", "η", "learning-rate", "learning_rate", "learningrate", "alpha", "delta"),
    "threshold": ("theta", "θ"),
    "bias": ("b", "intercept", "offset", "origin", "no-bias", "w0"),
    "weights": ("w", "weight", "init", "coef", "norm"),
    "epochs": ("epoch", "passes"),
    "multiclass": ("classes", "class", "one-vs-rest", "one-vs-all", "ovr"),
    "tie": ("sign", "ties"),
    "lab": ("report", "experiment", "experiments", "curve", "curves", "errors", "table", "figure"),
    "test": ("split", "validation", "validate", "holdout", "test-size"),
}


def topic_for(word: str) -> str:
    """Return the program's name for what a course calls this, or else the word itself."""
    word = word.lower().lstrip("-")
    return next((topic for topic, names in _OTHER_NAMES.items() if word in names), word)


def pointer(word: str) -> str:
    """Return a hint for a name that a course uses and the program does not, or nothing."""
    topic = topic_for(word)
    if topic in ("test", "lab"):
        return f"See `help {topic}`."
    return f"{TOPICS[topic][0]} See `help {topic}`." if topic in TOPICS else ""
