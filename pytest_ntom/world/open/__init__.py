"""The open world: any people, rooms, things and containers, and events that combine freely.

events       what can happen, and the question that can be asked
stage        which events are possible, and who is there to perceive each
oracle       what anyone thinks that anyone thinks, and in how many steps
narrator     events, rules and questions in English
    parsing      such English back into events
tales        events with a question: its Item, its account and its twin
planner      twin tales of a given depth and order
    draft        the story so far, and its swaps and comings and goings
    openings     how the thing gets its first place
cheap_rules  ways to answer without following the story
depth        the suite `depth`
levels       the depth and order of each of its questions
strategies   tales from Hypothesis
hi_tom       Hi-ToM's stories as events, and its labels checked
plain        twins of users' simple stories
"""
