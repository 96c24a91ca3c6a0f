export interface StoreProblems {}
