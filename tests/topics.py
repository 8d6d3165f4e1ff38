from designlab.model import Question


def questions_in(*modules):
    """Every question that these modules define or import."""
    return [each for module in modules for each in vars(module).values() if isinstance(each, Question)]
