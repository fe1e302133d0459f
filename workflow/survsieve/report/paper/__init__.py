"""What a paper needs beside its findings: who was studied, the supplement, and the Methods."""
