"""Study folders of earlier format versions, brought up to date as they are opened."""
