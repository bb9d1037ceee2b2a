"""The autograder of the linear regression course."""
