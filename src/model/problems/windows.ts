export interface WindowProblems {}
