CALL () { UNWIND $users AS id MATCH (user:User {id: id}) SET user:PERSChanged }
CALL () { UNWIND $places AS id MATCH (place:Place {id: id}) SET place:PERSChanged }
