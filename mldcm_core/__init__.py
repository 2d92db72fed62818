"""mldcm: skill mastery and growth from the quizzes a class already takes."""
