export interface DatabaseProblems {}
