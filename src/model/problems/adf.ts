export interface AdfProblems {}
