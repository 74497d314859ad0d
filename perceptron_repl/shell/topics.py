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
        "The rate stays the same throughout a run, and the rule is the perceptron's, not the delta rule.",
    ),
    "tie": (
        "`train --tie mistake` updates whenever y*score <= 0. `train --tie positive` has sign(0) = +1, and "
        "`train --tie negative` has sign(0) = -1; then only a wrong prediction updates.",
    ),
    "weights": (
        "`model` shows the weights, and `plot weights` how they changed.",
        "To set the first ones, list them and then the bias: `train --start 0.4,-0.1,0.2`.",
    ),
    "epochs": (
        "An epoch is as many steps as there are rows. `train --epochs 5 --order cyclic` makes five passes.",
        "`log epochs` is the table of them.",
    ),
    "classes": (
        "Three classes or more each get a w and a b. The highest score wins, and a mistake is added to the "
        "row's own class and taken from its best rival. Add a row of each, or `load iris`.",
    ),
    "homework": (
        "Most courses take the rows in turn: `next --order cyclic --rate 1` shows an update.",
        "`log epochs` is the table of epochs. docs/homework.md has a line to type for each convention.",
    ),
    "margin": (
        "`train --margin 1` also updates on rows that are right but close. `check` gives the data's margin.",
    ),
}
_OTHER_NAMES = {
    "rate": ("lr", "eta", "η", "learning-rate", "learning_rate", "learningrate", "alpha", "decay", "delta"),
    "threshold": ("theta", "θ"),
    "bias": ("b", "intercept", "offset", "origin", "no-bias", "w0"),
    "weights": ("w", "weight", "init", "coef"),
    "epochs": ("epoch", "passes"),
    "classes": ("multiclass", "class"),
    "tie": ("sign", "ties"),
}


def topic_for(word: str) -> str | None:
    word = word.lower().lstrip("-")
    return next((topic for topic in TOPICS if word in (topic, *_OTHER_NAMES.get(topic, ()))), None)


def pointer(word: str) -> str:
    """For a name that a course uses and the program does not."""
    topic = topic_for(word)
    return f"{TOPICS[topic][0]} See `help {topic}`." if topic else ""
