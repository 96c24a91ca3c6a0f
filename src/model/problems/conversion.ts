export interface ConversionProblems {}
