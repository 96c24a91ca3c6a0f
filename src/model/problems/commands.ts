export interface CommandProblems {}
