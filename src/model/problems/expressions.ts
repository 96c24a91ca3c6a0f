export interface ExpressionProblems {}
