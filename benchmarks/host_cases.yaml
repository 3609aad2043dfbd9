# Model-written and model-labelled games for `python -m benchmarks.host`, each turn with the verdict
# that a person would give. They point back to earlier turns, are negative, or ask about what is
# irrelevant or does not exist.
# The embedded host's rules were tuned on `tuning`. `measuring` is only scored.
tuning:
  sauna:
    - Was it night? not relevant
    - Wasn't she murdered? yes
    - Was that an accident? no
    - Was the bottle poisoned? no
    - Is it important? yes
    - Was the poison fast? false assumption
    - Was there a weapon? yes
    - Was it a gun? no
    - Was it sharp? yes
    - Was it made of ice? yes
    - Did it melt? yes
    - Was the weapon never found? yes
    - Was she not stabbed? no
    - Was she young? not relevant
  barge:
    - Did he use a vehicle? yes
    - Was it a truck? no
    - Was it a boat? yes
    - Did it sink? no
    - Was it empty on the way home? yes
    - Was he not robbed? yes
    - Did the robber follow him? false assumption
    - Was he married? not relevant
    - Did he hit something? yes
    - Was it a bridge? yes
    - Was it too low? yes
  parrot:
    - Was he murdered? no
    - Did the killer make the noise? false assumption
    - Did he have a pet? yes
    - Was it a dog? no
    - Was it a bird? yes
    - Could it imitate sounds? yes
    - Was it green? not relevant
    - Was there no fire? no
    - Did he not get out of bed? yes
    - Was it raining? not relevant
  houseplant:
    - Was she not expecting anyone to be there? yes
    - Had someone been in her home? yes
    - Was he a stranger? yes
    - Did he water her plants? yes
    - Were they dead? no
    - Was her cat missing? false assumption
    - Was she old? not relevant
measuring:
  frozen_lake:
    - Was the car stolen? no
    - Was it red? not relevant
    - Did the thief sell it? false assumption
    - Was it not towed away? yes
    - Did he park on a special surface? yes
    - Was it sand? no
    - Was it ice? yes
    - Did it melt? yes
    - Did he not know that it was a lake? yes
    - Didn't the car sink? yes
    - Was he rich? not relevant
  banana:
    - Was the banana not poisoned? yes
    - Did it have a smell that mattered? yes
    - Was her allergy severe? false assumption
    - Were animals involved? yes
    - Were they monkeys? no
    - Were they insects? yes
    - Did they sting her? yes
    - Was she never attacked? no
    - Was she over forty years old? not relevant
    - Was it a Monday? not relevant
  second_hand_coat:
    - Did the coat have a previous owner? yes
    - Was he a criminal? no
    - Did he work with explosives? yes
    - Was the coat not stolen? yes
    - Was it expensive? not relevant
    - Was an animal involved? yes
    - Was it a dog? yes
    - Did it bite him? no
    - Did it smell something? yes
    - Were the drugs in the pocket? false assumption
  crystal_ball:
    - Was she robbed? no
    - Did the burglar want the keepsake? false assumption
    - Was it made of glass? yes
    - Was it not cursed? yes
    - Was there a fire? yes
    - Was that deliberate? no
    - Did it destroy her house? yes
    - Was she married? not relevant
