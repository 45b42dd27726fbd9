<h1>Clausa</h1>
